#include "report/private_text.hpp"

#include <algorithm>

#include "support/letters.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

constexpr std::string_view word_ends = " \t\n'\"`;&|()[";

// What comes before the slash at `at`, in the same path or flag.
std::string_view lead_of(std::string_view text, size_t at) {
  const size_t start = text.find_last_of(" \t\n'\"`([<>=,:;|&@", at) + 1;
  return text.substr(start, at - start);
}

// As in -I/src and file:///src, but not in ./src or /usr/src.
bool starts_path(std::string_view lead) {
  return lead.find_first_not_of('/') == std::string_view::npos ||
         (lead.starts_with('-') && !contains(lead, "/"));
}

// As in /nfs/home/me, but not in site/home/index.html.
bool may_lead_to_homes(std::string_view lead) {
  return lead.empty() || contains("-/", lead.substr(0, 1)) || lead.starts_with("..");
}

}  // namespace

bool is_at(std::string_view text, size_t at, const std::string& word) {
  // So long a word is no part of another by chance.
  constexpr size_t unmistakable = 12;
  if (!text.substr(at).starts_with(word)) return false;
  const size_t end = at + word.size();
  if (word.starts_with('/')) {
    const bool name_goes_on =
        is_letter_at(text, end) ||
        (end < text.size() && contains("-_.", text.substr(end, 1)) && is_letter_at(text, end + 1));
    return !name_goes_on && (word.size() >= unmistakable || starts_path(lead_of(text, at)));
  }
  return word.size() >= unmistakable || (!is_letter_at(text, at - 1) && !is_letter_at(text, end));
}

std::string_view home_at(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at);
  for (const std::string_view homes : {"/home/", "/Users/"}) {
    if (!rest.starts_with(homes) || !may_lead_to_homes(lead_of(text, at))) continue;
    std::string_view home = rest.substr(0, rest.find_first_of("/ \t\n'\"`;,:)", homes.size()));
    while (home.ends_with('.')) home.remove_suffix(1);
    if (home != homes) return home;
  }
  return is_at(text, at, "/root") ? "/root" : "";
}

std::string without_outside_folders(std::string text) {
  for (size_t at = 0; (at = text.find_first_of("/~", at)) != std::string::npos; ++at) {
    const bool follows_template = at > 0 && text[at - 1] == '>';  // as in BM_sort<int>/64
    if (follows_template || !starts_path(lead_of(text, at))) continue;
    const size_t last = text.rfind('/', text.find(',', at));
    if (last != std::string::npos && last >= at) text.replace(at, last - at, "...");
  }
  return text;
}

std::string_view first_word(std::string_view text) {
  size_t at = 0;
  for (; at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '\'' || text[at] == '"') {
      const size_t closing = text.find(text[at], at + 1);
      if (closing == std::string_view::npos) break;
      at = closing;
    } else if (contains(word_ends, text.substr(at, 1))) {
      break;
    }
  }
  const std::string_view word = text.substr(0, at);
  return word.substr(0, word.find_last_not_of(",.:") + 1);
}

std::string_view assigned_name(std::string_view text, size_t at) {
  size_t start = at;
  while (start > 0 &&
         (is_letter_at(text, start - 1) || contains("_-.:", text.substr(start - 1, 1))))
    --start;
  const std::string_view name = text.substr(start, at - start);
  const bool starts_word =
      start == 0 || text[start - 1] == '=' || contains(word_ends, text.substr(start - 1, 1));
  return starts_word && (!name.starts_with('-') || name.starts_with("-D")) ? name : "";
}

}  // namespace pgokit::report
