// The system calls by which a process reaches anything outside itself by name.
#pragma once

#include <vector>

#include "process/access_log.hpp"

namespace pgokit::process {

// One argument of a call, or pair of them, that names something. A call can have two.
struct WatchedCall {
  enum class Form {
    path,
    create,  // fails if the path is there
    move,    // the target of a rename, followed by flags
    open,
    open_how,
    execute,
    descriptor,
    address,
    socket,
    other
  };

  int number = 0;
  Form form = Form::path;
  Access::Kind kind = Access::Kind::look;
  int argument = 0;
  bool is_relative = false;  // to the descriptor in the argument before
  const char* meaning = "";  // of Form::other
};

const std::vector<WatchedCall>& watched_calls();

// What the filter tells the watcher of a call from another instruction set, with other numbers.
constexpr unsigned foreign_call = 1;

// Makes those calls, in this process and all below it, stop for a tracer. Others run at full speed.
bool stop_at_watched_calls(Watched watched);

}  // namespace pgokit::process
