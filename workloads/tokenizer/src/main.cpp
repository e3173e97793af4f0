#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <iostream>

#include "error.hpp"
#include "options.hpp"
#include "tokenizer.hpp"
#include "tokenizer_json.hpp"

namespace tok {
namespace {

std::ifstream open_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error(path + ": " + std::strerror(errno));
  return file;
}

Tokenizer load_tokenizer(const Options& options) {
  std::ifstream file = open_file(options.tokenizer_path);
  try {
    TokenizerSpec spec = read_tokenizer_json(file);
    apply_options(options, spec);
    return Tokenizer(spec);
  } catch (const std::runtime_error& error) {
    throw Error(options.tokenizer_path + ": " + error.what());
  }
}

void format_ids(const std::vector<TokenId>& ids, std::string& line) {
  line.clear();
  for (const TokenId id : ids) {
    if (!line.empty()) line.push_back(' ');
    std::array<char, 10> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), id).ptr;
    line.append(digits.data(), end - digits.data());
  }
  line.push_back('\n');
}

void encode_file(Tokenizer& tokenizer, const std::string& path) {
  std::ifstream input = open_file(path);
  std::string text;
  std::vector<TokenId> ids;
  std::string output;
  for (std::size_t line_number = 1; std::cout && std::getline(input, text); ++line_number) {
    ids.clear();
    try {
      tokenizer.encode(text, ids);
    } catch (const Error& error) {
      throw Error(path + ":" + std::to_string(line_number) + ": " + error.what());
    }
    format_ids(ids, output);
    std::cout << output;
  }
  if (input.bad()) throw Error(path + ": " + std::strerror(errno));
  if (!std::cout.flush()) throw Error("cannot write the output");
}

}  // namespace
}  // namespace tok

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  try {
    const tok::Options options = tok::parse_options({argv + 1, argv + argc});
    if (options.show_help) {
      std::cout << tok::usage;
      return 0;
    }
    tok::Tokenizer tokenizer = tok::load_tokenizer(options);
    tok::encode_file(tokenizer, options.input_path);
    return 0;
  } catch (const tok::UsageError& error) {
    std::cerr << "tok: " << error.what() << "\n\n" << tok::usage;
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "tok: " << error.what() << '\n';
    return 1;
  }
}
