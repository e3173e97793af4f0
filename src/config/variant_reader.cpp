#include "config/variant_reader.hpp"

#include <fmt/format.h>

#include "builder/build_systems.hpp"
#include "config/placeholders.hpp"
#include "recipe/names.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::config {
namespace {

CompileEdit read_compile_edit(const TableReader& table) {
  table.allow({"files", "flags"});
  table.require("files", R"("src/parser/*.c")");
  table.require("flags", R"(["-O3"])");
  return {table.text("files"), table.words("flags")};
}

LinkEdit read_link_edit(const TableReader& table, const fs::path& root) {
  table.allow({"program", "flags", "objects", "replaces"});
  table.require("program", R"("tool")");
  LinkEdit edit{table.text("program"), table.words("flags"), {}, table.words("replaces")};
  for (const std::string& object : table.texts("objects")) {
    if (!fs::is_regular_file(root / object)) {
      throw table.mistake_at(
          "objects", (root / object).string() + " does not exist",
          "Give the path of an object or library; it starts at this file's folder.");
    }
    edit.objects.emplace_back(object);
  }
  return edit;
}

}  // namespace

std::vector<std::string> read_build_arguments(const TableReader& table,
                                              const BuildSettings& build) {
  std::vector<std::string> args = table.words("args");
  for (const std::string& argument : args) {
    if (builder::system_of(build).chooses_compiler(argument)) {
      throw table.mistake_at("args", "'args' cannot choose the compiler",
                             R"(Use the keys 'cc' and 'cxx', such as cc = "clang-22".)");
    }
  }
  return args;
}

OwnVariant read_variant(const TableReader& variants, const std::string& name,
                        const Project& project) {
  if (name == instrumented_variant || built_in_variant(name) != nullptr ||
      !is_placeholder_name(replace_all(name, ".", "_"))) {
    throw variants.mistake_at(name, fmt::format("'{}' cannot name a variant", name),
                              "Use letters, digits, _, . and -, and no built-in variant's name.");
  }
  const TableReader table = *variants.table(name);
  table.allow({"args", "flags", "cc", "cxx", "prebuilt", "link_flags", "optimize", "revision",
               "program", "compile", "link", "layout_seed"});
  Recipe settings{
      .revision = table.text("revision"),
      .program = table.text("program"),
      .cc = table.path("cc"),
      .cxx = table.path("cxx"),
      .args = read_build_arguments(table, project.build),
      .flags = table.words("flags"),
      .link_flags = table.words("link_flags"),
      .compile_edits = map_to_vector(table.tables("compile"), read_compile_edit),
      .link_edits = map_to_vector(
          table.tables("link"),
          [&](const TableReader& each) { return read_link_edit(each, project.root); }),
      .layout_seed = static_cast<uint32_t>(table.whole_number("layout_seed", 0, 0, 1000))};
  if (table.has("prebuilt")) {
    if (table.keys().size() > (table.has("program") ? 2U : 1U)) {
      throw table.mistake_at("prebuilt",
                             "a prebuilt variant is not built, so takes no other key but 'program'",
                             "Remove the other keys.");
    }
    settings.prebuilt = (project.root / table.path("prebuilt")).lexically_normal();
    if (!settings.prebuilt.has_filename()) settings.prebuilt = settings.prebuilt.parent_path();
    if (!fs::is_regular_file(settings.prebuilt) && !fs::is_directory(settings.prebuilt)) {
      throw table.mistake_at("prebuilt", settings.prebuilt.string() + " does not exist",
                             "Give the path of a program, a library or a package.");
    }
  } else if (table.has("program")) {
    throw table.mistake_at("program", "a variant's 'program' is a path within a prebuilt package",
                           "Add 'prebuilt', or set 'program' in [build].");
  }
  if (table.has("revision") && settings.revision.empty()) {
    throw table.mistake_at("revision", "'revision' is empty",
                           R"(Name a tag, branch or commit, such as revision = "v1.0".)");
  }
  return {name, std::move(settings), table.flag("optimize", false)};
}

}  // namespace pgokit::config
