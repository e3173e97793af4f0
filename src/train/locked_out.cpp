#include "train/locked_out.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <system_error>

namespace pgokit::train {

LockedOutProcesses::LockedOutProcesses(const fs::path& folder)
    : folder_(folder), socket_(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::string& path = folder.native();
  const size_t size = std::min(path.size(), sizeof address.sun_path - 1);
  path.copy(address.sun_path + 1, size, path.size() - size);
  std::ignore = ::bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address),
                       offsetof(sockaddr_un, sun_path) + 1 + size);
}

std::optional<std::string> LockedOutProcesses::first() const {
  std::array<int, 2> report{};
  if (::recv(socket_.get(), report.data(), sizeof report, 0) != sizeof report) return std::nullopt;
  const auto [user, error] = report;
  return fmt::format("it ran as user {} and could not write to {} ({})", user, folder_.string(),
                     std::generic_category().message(error));
}

}  // namespace pgokit::train
