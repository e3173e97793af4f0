// UTF-8 and character classes. Text is validated once, on entry; all else here trusts it.
#pragma once

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace tok {

using CodePoint = utf8proc_int32_t;

struct Character {
  CodePoint code_point = 0;
  std::size_t size = 0;
};

inline const utf8proc_uint8_t* as_bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

inline bool is_ascii_byte(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

inline bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), is_ascii_byte);
}

inline bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

inline std::size_t count_characters(std::string_view text) {
  return std::count_if(text.begin(), text.end(), starts_character);
}

// The code point is negative if the bytes at the offset are not valid UTF-8.
inline Character character_at(std::string_view text, std::size_t offset) {
  if (is_ascii_byte(text[offset])) return {text[offset], 1};
  Character character;
  character.size =
      utf8proc_iterate(as_bytes(text) + offset, text.size() - offset, &character.code_point);
  return character;
}

inline bool is_valid_utf8(std::string_view text) {
  for (std::size_t offset = 0; offset < text.size();) {
    const Character character = character_at(text, offset);
    if (character.code_point < 0) return false;
    offset += character.size;
  }
  return true;
}

inline void append_utf8(std::string& text, CodePoint code_point) {
  if (code_point < 0x80) {
    text.push_back(static_cast<char>(code_point));
    return;
  }
  std::array<utf8proc_uint8_t, 4> bytes{};
  const std::size_t size = utf8proc_encode_char(code_point, bytes.data());
  text.append(reinterpret_cast<const char*>(bytes.data()), size);
}

// Unicode's White_Space property.
inline bool is_whitespace(CodePoint code_point) {
  if (code_point < 0x80) return code_point == ' ' || (code_point >= '\t' && code_point <= '\r');
  const auto category = utf8proc_category(code_point);
  return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP || code_point == 0x85;
}

}  // namespace tok
