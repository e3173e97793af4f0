#include "report/committed_text.hpp"

#include "recipe/names.hpp"
#include "report/private_text.hpp"
#include "report/public_values.hpp"
#include "store/private_words.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

// A CI service's variables may repeat a workload's name, which must not change with them.
std::vector<PrivateWord> words_for(const Project& project) {
  std::vector<PrivateWord> words = store::private_words_of(project);
  append(words, store::private_words_of({.root = project.source}));
  append(words, store::private_words_here());
  for (const auto& workload : project.workloads)
    std::erase_if(words, [&](const PrivateWord& word) { return word.text == workload->name; });
  return words;
}

}  // namespace

CommittedText::CommittedText(const Project& project) : redactor_(words_for(project)) {}

std::string CommittedText::sentence(std::string text) {
  redactor_.redact(text);
  return without_outside_folders(text);
}

std::string CommittedText::configuration(const std::string& name) {
  const std::string clean = sentence(name);
  return clean == name ? name : clean + configuration_tag(name);
}

std::string CommittedText::argument(const std::string& word) {
  if (!contains(word, "=") && !is_public_value("args", word)) return "$VALUE";
  redactor_.learn({word});
  return sentence(word);
}

}  // namespace pgokit::report
