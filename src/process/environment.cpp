#include "process/environment.hpp"

#include <array>

#include "support/collections.hpp"

namespace pgokit::process {
namespace {

// These say only which shell, terminal or login the command was typed in.
bool is_of_the_shell(std::string_view name) {
  constexpr std::array names = {"_",          "OLDPWD",         "PWD",           "SHLVL",
                                "SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY",       "SSH_AUTH_SOCK",
                                "TMUX",       "TMUX_PANE",      "STY",           "WINDOW",
                                "WINDOWID",   "GPG_TTY",        "XDG_SESSION_ID"};
  return has(names, name);
}

}  // namespace

Environment lasting_environment() {
  Environment variables = whole_environment();
  std::erase_if(variables, [](const auto& variable) { return is_of_the_shell(variable.first); });
  return variables;
}

}  // namespace pgokit::process
