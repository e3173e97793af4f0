#include "runner/output_digest.hpp"

#include <fcntl.h>

#include <algorithm>

#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::runner {
namespace {

constexpr size_t block_bytes = 1 << 18;

// The size of `text` if there is none.
size_t next_match(std::string_view text, size_t from, const std::string& part) {
  return from + std::min(position_of(part, text.substr(from)), text.size() - from);
}

// Moves the start of `text` to `output`, with the paths that start before `end` replaced.
void mask(std::string& text, size_t end, const std::vector<std::string>& paths,
          std::string& output) {
  auto matches =
      map_to_vector(paths, [&](const std::string& path) { return next_match(text, 0, path); });
  size_t done = 0;
  while (done < end) {
    const auto first = std::ranges::min_element(matches);
    const size_t start = first == matches.end() ? end : std::min(*first, end);
    output.append(text, done, start - done);
    done = start;
    if (start == end) break;
    output += "{path}";
    done += paths[first - matches.begin()].size();
    for (size_t index = 0; index < paths.size(); ++index) {
      if (matches[index] < done) matches[index] = next_match(text, done, paths[index]);
    }
  }
  text.erase(0, done);
}

}  // namespace

void add_output(Digest& digest, const fs::path& file, std::vector<std::string> paths) {
  std::erase(paths, "");
  std::ranges::sort(paths, std::greater(), &std::string::size);
  const size_t longest = paths.empty() ? 0 : paths.front().size();
  const Descriptor input = open_file(file, O_RDONLY);
  std::string text;
  std::string masked;
  for (bool has_more = true; has_more;) {
    has_more = read_more(input, text, file);
    mask(text, text.size() - (has_more ? std::min(longest, text.size()) : 0), paths, masked);
    // In blocks of one size, so that the paths' lengths do not show in the digest.
    for (; masked.size() >= block_bytes; masked.erase(0, block_bytes))
      digest.add("block", std::string_view(masked).substr(0, block_bytes));
  }
  digest.add("end", masked);
}

}  // namespace pgokit::runner
