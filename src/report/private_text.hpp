// Where names, paths and words begin and end in free text.
#pragma once

#include <string>
#include <string_view>

namespace pgokit::report {

// Whether `word` starts at `at`, other than as a part of a longer name or path.
bool is_at(std::string_view text, size_t at, const std::string& word);
// Someone's home folder, if one starts at `at`.
std::string_view home_at(std::string_view text, size_t at);
// "/data/in/a.txt" and "~/in/a.txt" become ".../a.txt". A path may have spaces, but no commas.
std::string without_outside_folders(std::string text);
// With its quotes, and without the punctuation of a sentence around it.
std::string_view first_word(std::string_view text);
// The NAME or -DNAME that the = at `at` gives a value to. Empty after an option or within a path.
std::string_view assigned_name(std::string_view text, size_t at);

}  // namespace pgokit::report
