#include "counts/counts.hpp"

namespace pgokit::test {
namespace {

using Calls = std::map<std::string, int>;

// Lines such as "[ 0, name, 70 ] (70.00%)".
void add_llvm_targets(const std::string& shown, Calls& calls) {
  for (const std::string_view line : split(shown, "\n")) {
    const auto words = split(line, " \t,");
    if (words.size() >= 5 && words[0] == "[")
      calls[std::string(words[2])] += std::stoi(std::string(words[3]));
  }
}

// GCC knows an external function by this CRC of its name.
int64_t gcc_id_of(const std::string& name) {
  uint32_t sum = 0;
  for (const unsigned char letter : name + '\0') {
    sum ^= uint32_t{letter} << 24;
    for (int bit = 0; bit < 8; ++bit) sum = sum << 1 ^ (sum >> 31) * 0x04c11db7;
  }
  return sum & 0x7fffffff;
}

// Each site is its total, a number of pairs, and those pairs of function id and count.
void add_gcc_targets(const std::string& dump, const Json& names, Calls& calls) {
  std::vector<int64_t> numbers;
  for (const std::string_view line : split(dump, "\n")) {
    if (!contains(line, "COUNTERS indirect_call") || !contains(line, "counts:")) continue;
    for (const std::string_view word : split(line.substr(line.rfind(':') + 1), " "))
      numbers.push_back(std::stoll(std::string(word)));
  }
  std::map<int64_t, std::string> name_of;
  for (const auto& [number, name] : names.get<std::map<int, std::string>>())
    name_of[gcc_id_of(name)] = name;
  for (size_t at = 0; at < numbers.size();) {
    int64_t pairs = numbers.at(at + 1);
    for (at += 2; pairs > 0; --pairs, at += 2)
      calls[name_of.at(numbers.at(at))] += static_cast<int>(numbers.at(at + 1));
  }
}

}  // namespace

Calls Counts::stored_call_targets() const {
  const fs::path profile =
      root / "profiles" /
      Json::parse(read("profiles/manifest.json")).at("profile").at("file").get<std::string>();
  Calls calls;
  if (!is_gcc()) {
    add_llvm_targets(
        must({"llvm-profdata-22", "show", "--all-functions", "--ic-targets", profile}).out, calls);
    return calls;
  }
  const Json objects = Json::parse(read(profile / "functions.json"));
  for (const auto& [object, names] : objects.items())
    add_gcc_targets(must({"gcov-dump-12", "-l", "-r", profile / object}).out, names, calls);
  return calls;
}

}  // namespace pgokit::test
