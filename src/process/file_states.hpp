// The state of a path, to tell later whether it is still as a watched process found it.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "support/files.hpp"

namespace pgokit::process {

struct Input {
  enum class Aspect { contents, listing, presence, status };

  std::string path;
  Aspect aspect = Aspect::contents;
  std::string state;
  std::string stamp;  // while a file keeps this one, it need not be read again
};

// The state of an input that someone else changed meanwhile, which never holds.
inline constexpr const char* changed_during_the_run = "changed during the run";

// What is at a path with this stamp, whatever its contents.
std::string presence_of(const std::string& stamp);

// All that a run learns of a file which it does not open. By the time, `make` sees an edit.
Input status_at(const fs::path& path);

// In nanoseconds, by its file system's clock, which no copy or `touch` sets back. The end of time
// if it is gone.
int64_t time_of_change(const fs::path& path);

// Reads each version of a file once. Safe to call from any thread.
class FileStates {
 public:
  Input input_at(const fs::path& path);
  bool still_holds(const Input& input);

 private:
  struct Version {
    std::mutex reading;
    std::string digest;
  };
  std::string digest_once(const fs::path& file, const std::string& stamp);

  std::mutex mutex_;
  std::map<std::string, Version> versions_;  // by stamp
};

}  // namespace pgokit::process
