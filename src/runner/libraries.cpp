#include "runner/libraries.hpp"

#include <fstream>
#include <set>

#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::runner {
namespace {

// "libz.so.1.3" and "z.cpython-311.so" give "libz" and "z".
std::string name_of(const fs::path& library) {
  const std::string file = library.filename();
  return file.substr(0, file.find('.'));
}

std::set<fs::path> loaded_files(const Subject& subject, const fs::path& directory) {
  constexpr std::string_view marker = "calling init: ";
  std::set<fs::path> loaded;
  for (const auto& log : fs::directory_iterator(subject.folder / "loader")) {
    std::ifstream text(log.path());
    for (std::string line; std::getline(text, line);) {
      if (contains(line, marker))
        loaded.insert(directory / line.substr(line.find(marker) + marker.size()));
    }
  }
  return loaded;
}

}  // namespace

std::vector<fs::path> shared_libraries(const fs::path& path) {
  std::vector<fs::path> files = files_below(path);
  std::erase_if(files, [](const fs::path& file) {
    const std::string name = file.filename();
    return !(name.ends_with(".so") || contains(name, ".so.")) || !is_elf_file(file);
  });
  return files;
}

Environment start_loader_log(const Subject& subject) {
  make_empty_directory(subject.folder / "loader");
  return {{"LD_DEBUG", "libs"}, {"LD_DEBUG_OUTPUT", subject.folder / "loader/log"}};
}

void verify_loaded_libraries(const Subject& subject, const fs::path& directory,
                             const std::string& title) {
  const char* hint =
      R"(Point the workload at this variant's build, such as with env = { LD_LIBRARY_PATH = "{build}" } or PYTHONPATH.)";
  std::set<std::string> ours_loaded;
  std::vector<fs::path> others;
  for (const fs::path& file : loaded_files(subject, directory)) {
    const auto is_namesake = [&](const fs::path& library) {
      return name_of(library) == name_of(file);
    };
    if (std::ranges::none_of(subject.libraries, is_namesake)) continue;
    // Set-up may have installed a copy, and the workload may have removed it again.
    const auto is_same = [&](const fs::path& library) {
      return is_namesake(library) && (!fs::exists(file) || fs::equivalent(file, library) ||
                                      digest_of_path(file) == digest_of_path(library));
    };
    if (std::ranges::any_of(subject.libraries, is_same)) {
      ours_loaded.insert(name_of(file));
    } else {
      others.push_back(file);
    }
  }
  // A shell or interpreter around the workload may use the system's copy as well.
  for (const fs::path& file : others) {
    if (!ours_loaded.contains(name_of(file))) {
      throw Failure(ErrorCode::wrong_library,
                    title + " loaded " + file.string() + ", and not the variant's own", hint);
    }
  }
  const bool program_is_library =
      fs::is_regular_file(subject.program) && !shared_libraries(subject.program).empty();
  if (program_is_library && !ours_loaded.contains(name_of(subject.program))) {
    throw Failure(ErrorCode::wrong_library, title + " never loaded " + subject.program.string(),
                  hint);
  }
}

}  // namespace pgokit::runner
