#include "regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <string>

#include "error.hpp"

namespace tok {
namespace {

Error regex_error(int status) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(status, message.data(), message.size());
  return Error(std::string("PCRE2: ") + reinterpret_cast<const char*>(message.data()));
}

}  // namespace

struct Regex::Compiled {
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code{nullptr, pcre2_code_free};
  std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match{
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free};
};

Regex::Regex(std::string_view pattern) : compiled_(std::make_unique<Compiled>()) {
  int status = 0;
  PCRE2_SIZE error_offset = 0;
  compiled_->code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                                      PCRE2_UTF, &status, &error_offset, nullptr));
  if (!compiled_->code) throw regex_error(status);
  // Where there is no JIT, pcre2_match interprets the pattern instead.
  pcre2_jit_compile(compiled_->code.get(), PCRE2_JIT_COMPLETE);
}

Regex::~Regex() = default;

void Regex::find_all(std::string_view text, std::vector<std::string_view>& matches) {
  const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(compiled_->match.get());
  for (PCRE2_SIZE offset = 0; offset < text.size(); offset = bounds[1]) {
    const int status =
        pcre2_match(compiled_->code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                    offset, PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY, compiled_->match.get(), nullptr);
    if (status == PCRE2_ERROR_NOMATCH) return;
    if (status < 0) throw regex_error(status);
    matches.push_back(text.substr(bounds[0], bounds[1] - bounds[0]));
  }
}

}  // namespace tok
