#include "pre_tokenizer.hpp"

#include "regex.hpp"
#include "unicode.hpp"

namespace tok {
namespace {

// The patterns spell out \w and \s, because PCRE2's differ from Unicode's (UTS #18, annex C).
constexpr std::string_view word_or_symbols_pattern =
    R"([\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]+)"
    R"(|[^\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}\p{White_Space}]+)";
constexpr std::string_view gpt2_pattern =
    R"('(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\p{White_Space}\p{L}\p{N}]+)"
    R"(|\p{White_Space}+(?!\P{White_Space})|\p{White_Space}+)";

class WhitespacePreTokenizer final : public PreTokenizer {
 public:
  void split(std::string_view text, bool /*starts_input*/, Words& words) override {
    regex_.find_all(text, words);
  }

 private:
  Regex regex_{word_or_symbols_pattern};
};

// BERT counts ASCII symbols such as $ and + as punctuation, although Unicode does not.
bool is_punctuation(CodePoint code_point) {
  if (code_point < 0x80) {
    return (code_point >= '!' && code_point <= '/') || (code_point >= ':' && code_point <= '@') ||
           (code_point >= '[' && code_point <= '`') || (code_point >= '{' && code_point <= '~');
  }
  const auto category = utf8proc_category(code_point);
  return category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

class BertPreTokenizer final : public PreTokenizer {
 public:
  void split(std::string_view text, bool /*starts_input*/, Words& words) override {
    std::size_t word_begin = 0;
    for (std::size_t offset = 0; offset < text.size();) {
      const auto [code_point, size] = character_at(text, offset);
      const bool punctuation = is_punctuation(code_point);
      if (punctuation || is_whitespace(code_point)) {
        if (word_begin < offset) words.push_back(text.substr(word_begin, offset - word_begin));
        if (punctuation) words.push_back(text.substr(offset, size));
        word_begin = offset + size;
      }
      offset += size;
    }
    if (word_begin < text.size()) words.push_back(text.substr(word_begin));
  }
};

// GPT-2 writes each byte as a visible character: itself where Latin-1 has one, otherwise the next
// free code point from U+0100.
constexpr std::array<CodePoint, 256> byte_alphabet = [] {
  std::array<CodePoint, 256> alphabet{};
  CodePoint next_free = 0x100;
  for (CodePoint byte = 0; byte < 256; ++byte) {
    const bool visible = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    alphabet[byte] = visible ? byte : next_free++;
  }
  return alphabet;
}();

class ByteLevelPreTokenizer final : public PreTokenizer {
 public:
  explicit ByteLevelPreTokenizer(const PreTokenizerSpec& spec)
      : add_prefix_space_(spec.add_prefix_space), use_regex_(spec.use_regex) {}

  void split(std::string_view text, bool /*starts_input*/, Words& words) override {
    if (add_prefix_space_ && !text.starts_with(' ')) text = prefixed_.assign(1, ' ').append(text);
    if (use_regex_) {
      regex_.find_all(text, words);
    } else {
      words.push_back(text);
    }
    spelled_.clear();
    spelled_.reserve(2 * text.size());  // The most it can take, so the views below stay valid.
    for (std::string_view& word : words) {
      const std::size_t begin = spelled_.size();
      for (const unsigned char byte : word) append_utf8(spelled_, byte_alphabet[byte]);
      word = std::string_view(spelled_).substr(begin);
    }
  }

 private:
  bool add_prefix_space_;
  bool use_regex_;
  Regex regex_{gpt2_pattern};
  std::string prefixed_;
  std::string spelled_;
};

class MetaspacePreTokenizer final : public PreTokenizer {
 public:
  explicit MetaspacePreTokenizer(const PreTokenizerSpec& spec)
      : marker_(spec.space_marker),
        prepend_scheme_(spec.prepend_scheme),
        split_at_marker_(spec.split_at_marker) {}

  void split(std::string_view text, bool starts_input, Words& words) override {
    std::string_view rest = mark_spaces(text, starts_input);
    while (!rest.empty()) {
      const std::size_t end = split_at_marker_ ? rest.find(marker_, 1) : std::string_view::npos;
      words.push_back(rest.substr(0, end));
      rest.remove_prefix(words.back().size());
    }
  }

 private:
  std::string_view mark_spaces(std::string_view text, bool starts_input) {
    const bool prepend = prepend_scheme_ == PrependScheme::always ||
                         (prepend_scheme_ == PrependScheme::first && starts_input);
    marked_.clear();
    if (prepend && !text.starts_with(' ') && !text.starts_with(marker_)) marked_ += marker_;
    for (const char byte : text) {
      if (byte == ' ') {
        marked_ += marker_;
      } else {
        marked_ += byte;
      }
    }
    return marked_;
  }

  std::string marker_;
  PrependScheme prepend_scheme_;
  bool split_at_marker_;
  std::string marked_;
};

}  // namespace

std::unique_ptr<PreTokenizer> make_pre_tokenizer(const PreTokenizerSpec& spec) {
  switch (spec.kind) {
    case PreTokenizerKind::bert:
      return std::make_unique<BertPreTokenizer>();
    case PreTokenizerKind::byte_level:
      return std::make_unique<ByteLevelPreTokenizer>(spec);
    case PreTokenizerKind::metaspace:
      return std::make_unique<MetaspacePreTokenizer>(spec);
    case PreTokenizerKind::whitespace:
      break;
  }
  return std::make_unique<WhitespacePreTokenizer>();
}

}  // namespace tok
