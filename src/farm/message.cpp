#include "farm/message.hpp"

#include "support/error.hpp"

namespace pgokit::farm {

// Only here, where the workloads are sent apart or not at all.
template <>
struct Serializer<std::shared_ptr<const Workload>> {
  static void to_json(Message&, const std::shared_ptr<const Workload>&) {}
  static void from_json(const Message&, std::shared_ptr<const Workload>&) {}
};

void Serializer<Project>::to_json(Message& message, Project project) {
  project.workloads.clear();
  project.variants.clear();
  ByField<Project>::to_json(message, project);
}

void Serializer<Project>::from_json(const Message& message, Project& project) {
  ByField<Project>::from_json(message, project);
}

void Serializer<std::vector<Configuration>>::to_json(
    Message& message, const std::vector<Configuration>& configurations) {
  std::map<const Workload*, size_t> numbers;
  message = {{"workloads", Message::array()}, {"configurations", Message::array()}};
  for (const Configuration& each : configurations) {
    const auto [entry, is_new] = numbers.try_emplace(each.workload.get(), numbers.size());
    if (is_new) message["workloads"].emplace_back(*each.workload);
    message["configurations"].push_back(Message::array({entry->second, each}));
  }
}

void Serializer<std::vector<Configuration>>::from_json(const Message& message,
                                                       std::vector<Configuration>& configurations) {
  std::vector<std::shared_ptr<const Workload>> workloads;
  for (const Message& each : message.at("workloads"))
    workloads.push_back(std::make_shared<Workload>(each.get<Workload>()));
  for (const Message& each : message.at("configurations")) {
    configurations.push_back(each.at(1).get<Configuration>());
    configurations.back().workload = workloads.at(each.at(0).get<size_t>());
  }
}

std::string encode(const Message& message) {
  std::string bytes;
  Message::to_msgpack(message, bytes);
  return bytes;
}

Message message_in(std::string_view bytes) {
  try {
    return Message::from_msgpack(bytes);
  } catch (const Message::exception&) {
    throw Failure(ErrorCode::damaged_task, "a file of a Slurm task is cut short",
                  "Run `pgo clean`, then the command again.");
  }
}

}  // namespace pgokit::farm
