// What watched processes touched outside themselves, in order. Watchers (see watcher.hpp) write it,
// and pgo reads it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/memory_file.hpp"

namespace pgokit::process {

struct Access {
  enum class Kind : char {
    look,     // asked whether a path is there, or what it is
    read,     // or executed
    list,     // `state` is the folder's listing
    write,    // and kept what was there
    replace,  // created, emptied or removed
    serve,    // `name` is a socket's address
    connect,
    unseen,    // `name` says why the log is not the whole story
    hindered,  // `name` says what a watched process cannot do
    too_busy,  // the log ends here, though the process went on; `name` says so
  };

  Kind kind = Kind::look;
  std::string name;   // an absolute path, unless said otherwise
  std::string state;  // the path's stamp just before
};

enum class Watched {
  everything,     // up to a number of calls, past which a run is better made every time
  without_limit,  // the same, for any number
  writes,         // which leaves most programs at full speed
};

// All that watched processes did with one path.
struct PathUse {
  std::optional<std::string> before;  // its stamp
  std::optional<std::string> listing;
  bool looked = false;  // these two before it was replaced
  bool read = false;
  bool replaced = false;
  bool written = false;

  void add(const Access& access);
};

// By path. What is below `own_folders` is left out.
std::map<std::string, PathUse> uses_of(const std::vector<Access>& accesses,
                                       const std::vector<fs::path>& own_folders = {});

// Says what a path leads to, and for a file changes whenever that does. Empty if there is nothing.
std::string stamp_of(const fs::path& path);
inline bool is_file_stamp(const std::string& stamp) { return stamp.starts_with("file "); }
uintmax_t size_in_stamp(const std::string& file_stamp);
constexpr std::string_view channel_stamp = "channel";  // a pipe, socket or disk

// A digest of the names in a folder.
std::string listing_of(const fs::path& folder);

void write_access(const Descriptor& log, const Access& access);

// In memory, so that a full disk cannot shorten it.
class AccessLog {
 public:
  explicit AccessLog(Watched watched = Watched::everything) : watched_(watched) {}

  Watched watched() const { return watched_; }
  const Descriptor& descriptor() const { return file_.descriptor(); }
  std::vector<Access> read() const;

 private:
  Watched watched_;
  MemoryFile file_;
};

}  // namespace pgokit::process
