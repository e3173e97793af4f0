#include "bench/masks.hpp"

#include <fcntl.h>

#include <array>
#include <map>
#include <set>

#include "store/workspace.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::bench {
namespace {

constexpr const char* any_path = "{path}";
constexpr size_t shortest_program_name = 4;  // a shorter one would match ordinary text
constexpr size_t most_build_times = 100;     // a program with more holds them as data

// In a form, # is a digit, _ a digit or a space, and A and a are letters.
struct TimeForm {
  std::string_view form;
  std::string_view anchor;  // a fixed part of it, to search for
};

// Of __TIME__, __DATE__, ISO 8601 and date(1).
constexpr std::array<TimeForm, 4> time_forms = {{{"##:##:##", ":"},
                                                 {"Aaa _# 20##", " 20"},
                                                 {"20##-##-##", "20"},
                                                 {"Aaa Aaa _# ##:##:##", ":"}}};

bool fits(char form, char letter) {
  const bool is_digit = letter >= '0' && letter <= '9';
  if (form == '#' || form == '_') return is_digit || (form == '_' && letter == ' ');
  if (form == 'A') return letter >= 'A' && letter <= 'Z';
  return form == 'a' ? letter >= 'a' && letter <= 'z' : letter == form;
}

// The size of `text` if there is none.
size_t next_match(std::string_view text, size_t from, std::string_view part) {
  return from + std::min(position_of(part, text.substr(from)), text.size() - from);
}

// Each date and time of day that is written in the subject's own files, with its form.
std::map<std::string, std::string_view> times_in(const runner::Subject& subject) {
  std::map<std::string, std::string_view> times;
  std::vector<fs::path> files = subject.libraries;
  if (fs::is_regular_file(subject.program)) files.push_back(subject.program);
  for (const fs::path& file : files) {
    const MappedFile mapped(file);
    const std::string_view bytes = mapped.bytes();
    for (const auto& [form, anchor] : time_forms) {
      const size_t offset = form.find(anchor);
      for (size_t at = next_match(bytes, std::min(offset, bytes.size()), anchor); at < bytes.size();
           at = next_match(bytes, at + 1, anchor)) {
        const std::string_view text = bytes.substr(at - offset, form.size());
        if (std::ranges::equal(form, text, fits)) times.emplace(text, form);
      }
    }
  }
  return times;
}

// A time that every build holds is in the source. The others are of the builds themselves. Any
// other time in an output may be a result, and is compared.
std::vector<Mask> build_times(const std::vector<const runner::Subject*>& subjects) {
  const auto all = map_to_vector(subjects, [](const auto* each) { return times_in(*each); });
  std::map<std::string, std::string_view> found;
  for (auto own : all) {
    std::erase_if(own, [&](const auto& time) {
      return std::ranges::all_of(all, [&](const auto& each) { return each.contains(time.first); });
    });
    if (own.size() <= most_build_times) found.merge(own);
  }
  return map_to_vector(found, [](const auto& time) {
    return Mask{time.first, replace_all(replace_all(time.second, "#", "0"), "_", "0")};
  });
}

std::string real_path(const fs::path& path) {
  std::error_code absent;
  return fs::canonical(path, absent);
}

// Moves the start of `text` to `output`, with the masks applied that start before `end`.
void mask(std::string& text, size_t end, const std::vector<Mask>& masks, std::string& output) {
  auto matches =
      map_to_vector(masks, [&](const Mask& each) { return next_match(text, 0, each.text); });
  size_t done = 0;
  while (done < end) {
    const auto first = std::ranges::min_element(matches);
    const size_t start = first == matches.end() ? end : std::min(*first, end);
    output.append(text, done, start - done);
    done = start;
    if (start == end) break;
    const Mask& found = masks[first - matches.begin()];
    output += found.stand_in;
    done += found.text.size();
    for (size_t index = 0; index < masks.size(); ++index) {
      if (matches[index] < done) matches[index] = next_match(text, done, masks[index].text);
    }
  }
  text.erase(0, done);
}

}  // namespace

Masks::Masks(const Project& project, std::vector<const runner::Subject*> subjects)
    : workspace_(real_path(store::Workspace(project.root).folder())),
      subjects_(std::move(subjects)) {}

// These can turn up in any subject's output, so they are masked in all alike.
std::vector<Mask> Masks::find_common() const {
  std::vector<Mask> masks = build_times(subjects_);
  std::set<std::string> prebuilt_folders;
  std::set<std::string> names;
  for (const runner::Subject* subject : subjects_) {
    const std::string build = real_path(subject->build);
    if (!is_inside(build, workspace_) && build != "/") prebuilt_folders.insert(build);
    names.insert(subject->program.filename());
  }
  for (const std::string& folder : prebuilt_folders) masks.push_back({folder, any_path});
  for (const std::string& name : names) {
    if (names.size() > 1 && name.size() >= shortest_program_name)
      masks.push_back({name, "{program}"});
  }
  return masks;
}

std::vector<Mask> Masks::of(const runner::Subject& subject) {
  if (!common_) common_ = find_common();
  std::set<std::string> paths = {subject.program, subject.build, subject.folder,
                                 real_path(subject.program), real_path(subject.folder)};
  if (const fs::path build = real_path(subject.build); is_inside(build, workspace_)) {
    std::error_code no_link;
    // The folder above the build also has its copy of the source, which __FILE__ names.
    paths.insert({build, build.parent_path(), fs::read_symlink(subject.build, no_link)});
  }
  std::vector<Mask> masks = *common_;
  for (const std::string& path : paths) {
    masks.push_back({path, any_path});
    const size_t relative = path.rfind(".pgo/");
    if (relative != std::string::npos) masks.push_back({path.substr(relative), any_path});
  }
  return masks;
}

void read_masked(const fs::path& file, uintmax_t start, std::vector<Mask> masks,
                 const std::function<void(std::string_view)>& take) {
  std::erase_if(masks, [](const Mask& each) { return each.text.empty(); });
  std::ranges::sort(masks, std::greater(), [](const Mask& each) { return each.text.size(); });
  const size_t longest = masks.empty() ? 0 : masks.front().text.size();
  const Descriptor input = open_file(file, O_RDONLY);
  ::lseek(input.get(), static_cast<off_t>(start), SEEK_SET);
  std::string text;
  std::string masked;
  for (bool has_more = true; has_more; masked.clear()) {
    has_more = read_more(input, text, file);
    mask(text, text.size() - (has_more ? std::min(longest, text.size()) : 0), masks, masked);
    take(masked);
  }
}

}  // namespace pgokit::bench
