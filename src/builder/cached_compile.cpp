#include "builder/cached_compile.hpp"

#include "builder/area.hpp"
#include "builder/bitcode.hpp"
#include "builder/header_search.hpp"
#include "builder/source_inputs.hpp"
#include "support/cache.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/packed.hpp"
#include "support/processor.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// What the last compile with some options read.
struct Reading {
  std::string depfile;
  std::vector<std::string> sought;
  bool is_repeatable = true;
  bool tests_for_profile = false;
};
PGOKIT_JSON(Reading, depfile, sought, is_repeatable, tests_for_profile)

// Lies beside the file that a stage made.
struct Note {
  std::string diagnostics;
  std::vector<uint64_t> applied;
  Seconds time{};
  bool is_for_any_area = false;  // as it is, with no id to replace
};
PGOKIT_JSON(Note, diagnostics, applied, time, is_for_any_area)

constexpr const char* product_file = "product";
constexpr const char* note_file = "note";
constexpr const char* gcov_notes_file = "notes.gcno";

class CachedCompile {
 public:
  CachedCompile(const fs::path& area, const WrapperPlan& plan, const Command& compiler,
                const SingleCompile& compile)
      : area_(area),
        id_(area.filename()),
        plan_(plan),
        compiler_(compiler),
        compile_(compile),
        cache_(plan.cache),
        scratch_(cache_.draft()) {}
  CachedCompile(const CachedCompile&) = delete;
  CachedCompile& operator=(const CachedCompile&) = delete;
  ~CachedCompile() {
    std::error_code left_for_trimming;
    fs::remove_all(scratch_, left_for_trimming);
  }

  CachedResult run(Descriptor& slot) {
    Descriptor turn = wait_for_turn(slot);
    recall();
    if (const auto object = find("object", object_key())) return restore(*object);

    fs::create_directories(scratch_);
    if (may_split()) {
      auto bitcode = find("bitcode", content_key_);
      const Reuse reuse = bitcode ? Reuse::front_end : Reuse::front_end_made;
      if (!bitcode) bitcode = run_front_end();
      turn = Descriptor();
      if (const auto result = bitcode ? run_back_end(*bitcode) : std::nullopt)
        return {*result, reuse};
    }
    turn = Descriptor();
    const CompilerResult result = run_directly();
    return {result, Reuse::none};
  }

 private:
  std::string for_any_area(std::string_view text) const { return replace_all(text, id_, any_area); }
  std::string for_this_area(std::string_view text) const {
    return replace_all(text, any_area, id_);
  }

  void add_words(Digest& digest, const Command& words) const {
    for (size_t at = 0; at < words.size(); ++at) {
      // A macro's value can be computed with, so the area in it stays.
      const bool is_macro = words[at].starts_with("-D") || words[at].starts_with("-Wp,") ||
                            (at > 0 && words[at - 1] == "-D");
      digest.add("word", is_macro ? words[at] : for_any_area(words[at]));
    }
  }

  std::string options_key() const {
    Digest digest;
    digest.add("compiler", plan_.compiler_digest).add("driver", shell_line(compiler_));
    add_words(digest, {directory_, environment_value("PWD"), compile_.source, compile_.language});
    add_words(digest, compile_.depfile_options);
    add_words(digest, compile_.front_end);
    digest.add("search", search_ ? for_any_area(search_->setup) : "");
    digest.add("epoch", environment_value("SOURCE_DATE_EPOCH"));
    if (contains(join(compile_.front_end, " "), "=native"))
      digest.add("processor", processor_features());
    // Only Clang's macros for a profile are known, so any other's headers may depend on any option.
    if (!plan_.shares_front_end) digest.add("flags", late_key());
    return digest.hex();
  }

  std::string late_key() const {
    Command options = compile_.options;
    std::erase(options, "-fprofile-use=" + plan_.profile.string());
    Digest digest;
    add_words(digest, options);
    add_words(digest, plan_.evidence_flags.compile);
    return digest.add("profile", plan_.profile_digest).hex();
  }

  std::string object_key() const {
    if (content_key_.empty()) return {};
    return Digest()
        .add(content_key_, late_key())
        .add("only timed", plan_.is_only_timed ? "yes" : "")
        .hex();
  }

  // Two variants that come to a source at once would both run its front end.
  Descriptor wait_for_turn(Descriptor& slot) const {
    const fs::path file = plan_.job_slots / "sources" / key_;
    Descriptor turn = try_lock_file(file);
    if (turn) return turn;
    slot = Descriptor();
    turn = lock_file(file);
    slot = plan_.take_slot();
    return turn;
  }

  // Bitcode that is made from bitcode keeps the names of its values. That changes the suffixes of
  // some symbols, though no code, so it is only for variants that are not shipped.
  bool may_split() const {
    return plan_.shares_front_end && reading_.is_repeatable && !reading_.tests_for_profile &&
           !compile_.has_fat_objects && (!compile_.has_lto || plan_.is_only_timed);
  }

  std::optional<fs::path> find(const std::string& kind, const std::string& key) const {
    if (key.empty()) return std::nullopt;
    const auto shared = cache_.find(kind, key);
    return shared ? shared : cache_.find(kind, key + id_);
  }

  void recall() {
    const auto file = cache_.find("reading", key_);
    if (!file) return;
    reading_ = read_packed(*file).get<Reading>();
    identify();
  }

  // Leaves the key empty if the inputs cannot be known.
  void identify() {
    content_key_.clear();
    if (!search_) return;
    const auto files = prerequisites(for_this_area(reading_.depfile));
    const auto digests = map_to_vector(files, content_digest);
    const auto others = namesakes(files, reading_.sought, search_->folders);
    if (files.empty() || has(digests, "") || !others || !reading_.is_repeatable) return;
    Digest digest;
    digest.add(key_, reading_.depfile).add("files", join(digests, ""));
    // GCC's depfile can name a header by where a link led.
    for (const fs::path& folder : search_->folders) {
      std::error_code unreachable;
      digest.add("folder", for_any_area(fs::weakly_canonical(folder, unreachable).string()));
    }
    content_key_ = digest.add("namesakes", for_any_area(join(*others, "\n"))).hex();
  }

  // Runs the compiler on the source, and learns what it read.
  CompilerResult run_on_source(Command options, const fs::path& output) {
    const fs::path depfile = scratch_ / "depfile";
    append(options, compile_.depfile_options);
    append(options, {"-MD", "-MF", depfile});
    if (!compile_.language.empty()) append(options, {"-x", compile_.language});
    const auto start = fs::file_time_type::clock::now();
    CompilerResult result = call(std::move(options), compile_.source, output);
    content_key_.clear();
    if (result.status != 0) return result;

    const std::string rules = read_file(depfile);
    SourceTraits traits;
    add_traits(shell_line(compile_.options), traits);
    const auto files = prerequisites(rules);
    for (const std::string& file : files) {
      if (fs::is_regular_file(file)) add_traits(MappedFile(file).bytes(), traits);
    }
    reading_ = {for_any_area(rules), traits.sought, traits.is_repeatable, traits.tests_for_profile};
    cache_.keep_bytes(packed(reading_), "reading", key_);
    identify();
    // What was edited meanwhile may not be what the compiler read.
    const auto is_new = [&](const std::string& file) { return fs::last_write_time(file) >= start; };
    if (!content_key_.empty() && std::ranges::any_of(files, is_new)) content_key_.clear();
    return result;
  }

  CompilerResult call(Command options, const fs::path& input, const fs::path& output) const {
    options.insert(options.begin(), compiler_.begin(), compiler_.end());
    append(options, {"-c", input, "-o", output});
    return run_compiler(area_, {options});
  }

  Command all_options() const {
    Command options = compile_.options;
    append(options, plan_.evidence_flags.compile);
    return options;
  }

  // Nothing if the source must be compiled directly.
  std::optional<fs::path> run_front_end() {
    const fs::path entry = scratch_ / "bitcode";
    fs::create_directories(entry);
    Command options = compile_.front_end;
    append(options,
           {"-emit-llvm", "-Xclang", "-disable-llvm-passes", "-Xclang", "-emit-llvm-uselists"});
    const CompilerResult result = run_on_source(std::move(options), entry / product_file);
    if (content_key_.empty() || !may_split()) return std::nullopt;

    const std::string bitcode = read_file(entry / product_file);
    const bool names_area = contains(bitcode, id_);
    const bool is_tied = contains(reading_.depfile, any_area) && has_packed_text(bitcode, id_);
    if (names_area && !is_tied) write_file(entry / product_file, for_any_area(bitcode));
    write_file(
        entry / note_file,
        packed(Note{
            for_any_area(result.evidence.diagnostics), {}, result.time, !names_area && !is_tied}));
    return cache_.keep_unless_kept(entry, "bitcode", content_key_ + (is_tied ? id_ : ""));
  }

  std::optional<CompilerResult> run_back_end(const fs::path& entry) {
    const auto note = read_packed(entry / note_file).get<Note>();
    fs::path bitcode = entry / product_file;
    if (!note.is_for_any_area) {
      write_file(scratch_ / product_file, for_this_area(MappedFile(bitcode).bytes()));
      bitcode = scratch_ / product_file;
    }
    Command options = all_options();
    append(options, {"-Qunused-arguments", "-x", "ir"});
    CompilerResult result = call(std::move(options), bitcode, compile_.object);
    if (result.status != 0 || !result.evidence.diagnostics.empty()) return std::nullopt;
    result.evidence.diagnostics = for_this_area(note.diagnostics);
    result.time += note.time;
    finish(result, note.is_for_any_area);
    return result;
  }

  CompilerResult run_directly() {
    CompilerResult result = run_on_source(all_options(), compile_.object);
    if (result.status == 0) finish(result, false);
    return result;
  }

  fs::path gcov_notes() const { return fs::path(compile_.object).replace_extension(".gcno"); }

  void write_depfile() const {
    if (!compile_.depfile.empty()) write_file(compile_.depfile, for_this_area(reading_.depfile));
  }

  void finish(const CompilerResult& result, bool is_for_any_area) const {
    write_depfile();
    if (content_key_.empty()) return;
    const fs::path entry = scratch_ / "object";
    fs::create_directories(entry);
    fs::copy_file(compile_.object, entry / product_file);
    if (has(compile_.options, "-ftest-coverage"))
      fs::copy_file(gcov_notes(), entry / gcov_notes_file);
    write_file(entry / note_file,
               packed(Note{for_any_area(result.evidence.diagnostics), result.evidence.applied,
                           result.time, is_for_any_area}));
    cache_.keep_unless_kept(entry, "object", object_key() + (is_for_any_area ? "" : id_));
  }

  CachedResult restore(const fs::path& entry) const {
    const auto copy = [](const fs::path& from, const fs::path& to) {
      fs::remove(to);
      fs::copy_file(from, to);
    };
    copy(entry / product_file, compile_.object);
    if (fs::exists(entry / gcov_notes_file)) copy(entry / gcov_notes_file, gcov_notes());
    write_depfile();
    const auto note = read_packed(entry / note_file).get<Note>();
    return {{0, {note.applied, for_this_area(note.diagnostics)}, note.time}, Reuse::object};
  }

  const fs::path& area_;
  const std::string id_;
  const fs::path directory_ = fs::current_path();
  const WrapperPlan& plan_;
  const Command& compiler_;
  const SingleCompile& compile_;
  const Cache cache_;
  const fs::path scratch_;
  const std::optional<HeaderSearch> search_ = header_search(area_, compiler_, compile_);
  const std::string key_ = options_key();
  Reading reading_;
  std::string content_key_;
};

}  // namespace

CachedResult compile_with_cache(const fs::path& area, const WrapperPlan& plan,
                                const Command& compiler, const SingleCompile& compile,
                                Descriptor& slot) {
  return CachedCompile(area, plan, compiler, compile).run(slot);
}

}  // namespace pgokit::builder
