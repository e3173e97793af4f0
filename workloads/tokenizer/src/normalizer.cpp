#include "normalizer.hpp"

#include "error.hpp"
#include "unicode.hpp"

namespace tok {
namespace {

std::size_t checked_size(utf8proc_ssize_t result) {
  if (result < 0) throw Error(utf8proc_errmsg(result));
  return result;
}

// Fills the buffer's front and returns the count. At least one element is left spare.
std::size_t decompose(std::string_view text, utf8proc_option_t options,
                      std::vector<CodePoint>& buffer) {
  std::size_t needed = text.size();
  while (true) {
    if (buffer.size() <= needed) buffer.resize(needed + 1);
    needed = checked_size(
        utf8proc_decompose(as_bytes(text), text.size(), buffer.data(), buffer.size(), options));
    if (needed < buffer.size()) return needed;
  }
}

class IdentityNormalizer final : public Normalizer {
 public:
  std::string_view normalize(std::string_view text) override { return text; }
};

class NfkcNormalizer final : public Normalizer {
 public:
  std::string_view normalize(std::string_view text) override {
    if (is_ascii(text)) return text;
    const auto options =
        static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE);
    const std::size_t count = decompose(text, options, buffer_);
    // Composes, then overwrites the code points with their UTF-8 and a terminator.
    const std::size_t size = checked_size(utf8proc_reencode(buffer_.data(), count, options));
    return {reinterpret_cast<const char*>(buffer_.data()), size};
  }

 private:
  std::vector<CodePoint> buffer_;
};

bool is_noise(CodePoint code_point) {
  if (code_point == '\t' || code_point == '\n' || code_point == '\r') return false;
  if (code_point < 0x80) return code_point < ' ' || code_point == 0x7F;
  const auto category = utf8proc_category(code_point);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_CO || code_point == 0xFFFD;
}

bool is_ideograph(CodePoint code_point) {
  const auto within = [=](CodePoint first, CodePoint last) {
    return code_point >= first && code_point <= last;
  };
  // Extension E really starts at U+2B820, but Hugging Face starts it at U+2B920.
  return within(0x4E00, 0x9FFF) || within(0x3400, 0x4DBF) || within(0xF900, 0xFAFF) ||
         within(0x20000, 0x2A6DF) || within(0x2A700, 0x2B81F) || within(0x2B920, 0x2CEAF) ||
         within(0x2F800, 0x2FA1F);
}

void append_lowercase(std::string& text, CodePoint code_point) {
  if (code_point < 0x80) {
    const bool is_upper = code_point >= 'A' && code_point <= 'Z';
    append_utf8(text, is_upper ? code_point - 'A' + 'a' : code_point);
  } else if (code_point == 0x130) {
    text += "i\u0307";  // The only letter whose lower case is two code points.
  } else {
    append_utf8(text, utf8proc_tolower(code_point));
  }
}

class BertNormalizer final : public Normalizer {
 public:
  explicit BertNormalizer(const NormalizerSpec& spec) : spec_(spec) {}

  std::string_view normalize(std::string_view text) override {
    text = clean(text);
    if (spec_.strip_accents && !is_ascii(text)) text = strip_accents(text);
    if (spec_.lowercase) text = lowercase(text);
    return text;
  }

 private:
  std::string_view clean(std::string_view text) {
    cleaned_.clear();
    for (std::size_t offset = 0; offset < text.size();) {
      const auto [code_point, size] = character_at(text, offset);
      offset += size;
      if (spec_.clean_text && is_noise(code_point)) continue;
      const bool isolate = spec_.isolate_ideographs && is_ideograph(code_point);
      if (isolate) cleaned_.push_back(' ');
      append_utf8(cleaned_, spec_.clean_text && is_whitespace(code_point) ? ' ' : code_point);
      if (isolate) cleaned_.push_back(' ');
    }
    return cleaned_;
  }

  std::string_view strip_accents(std::string_view text) {
    const std::size_t count = decompose(text, UTF8PROC_DECOMPOSE, decomposed_);
    stripped_.clear();
    for (std::size_t index = 0; index < count; ++index) {
      const CodePoint code_point = decomposed_[index];
      if (code_point < 0x80 || utf8proc_category(code_point) != UTF8PROC_CATEGORY_MN) {
        append_utf8(stripped_, code_point);
      }
    }
    return stripped_;
  }

  std::string_view lowercase(std::string_view text) {
    lowered_.clear();
    for (std::size_t offset = 0; offset < text.size();) {
      const auto [code_point, size] = character_at(text, offset);
      append_lowercase(lowered_, code_point);
      offset += size;
    }
    return lowered_;
  }

  NormalizerSpec spec_;
  std::string cleaned_;
  std::vector<CodePoint> decomposed_;
  std::string stripped_;
  std::string lowered_;
};

}  // namespace

std::unique_ptr<Normalizer> make_normalizer(const NormalizerSpec& spec) {
  switch (spec.kind) {
    case NormalizerKind::nfkc:
      return std::make_unique<NfkcNormalizer>();
    case NormalizerKind::bert:
      return std::make_unique<BertNormalizer>(spec);
    case NormalizerKind::none:
      break;
  }
  return std::make_unique<IdentityNormalizer>();
}

}  // namespace tok
