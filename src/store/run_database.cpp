#include "store/run_database.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include <array>
#include <set>

#include "model/json.hpp"
#include "store/private_words.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/letters.hpp"
#include "support/text.hpp"

namespace pgokit::store {
namespace {

constexpr int database_format = 2;

constexpr const char* schema = R"(
  CREATE TABLE runs (id INTEGER PRIMARY KEY, details TEXT NOT NULL);
  CREATE TABLE measurements (
    id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs,
    configuration TEXT NOT NULL, details TEXT NOT NULL);
  CREATE TABLE samples (
    measurement INTEGER NOT NULL REFERENCES measurements, variant TEXT NOT NULL,
    round INTEGER NOT NULL, mode TEXT NOT NULL, wall REAL NOT NULL, cpu REAL NOT NULL,
    peak_bytes INTEGER NOT NULL, reported REAL, metrics TEXT, system REAL);
  CREATE INDEX measurements_by_run ON measurements (run);
  CREATE INDEX samples_by_measurement ON samples (measurement);
  PRAGMA user_version = 2;
)";

// Only a cache, so it is made when it is first needed and is no part of the format.
constexpr const char* conclusions_table =
    "CREATE TABLE IF NOT EXISTS conclusions (run INTEGER PRIMARY KEY, version TEXT NOT NULL, "
    "details TEXT NOT NULL)";

// Runs `work` in one transaction, on a database that has the schema.
template <typename Work>
auto with_database(const fs::path& file, const Work& work,
                   SQLite::TransactionBehavior behaviour = SQLite::TransactionBehavior::DEFERRED) {
  const auto unusable = [&](const char* reason) {
    return Failure(ErrorCode::bad_database, file.string() + ": " + reason,
                   "Check the free space and permissions. If it is damaged, move it away.");
  };
  try {
    constexpr int patience_ms = 30'000;
    SQLite::Database database(file.string(),
                              SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX,
                              patience_ms);
    SQLite::Transaction transaction(database, behaviour);
    const int format = database.execAndGet("PRAGMA user_version").getInt();
    if (format > database_format) {
      throw Failure(ErrorCode::newer_format, file.string() + " was written by a newer pgokit",
                    "Upgrade pgokit.");
    }
    if (format == 0) database.exec(schema);
    auto result = work(database);
    transaction.commit();
    return result;
  } catch (const SQLite::Exception& error) {
    throw unusable(error.what());
  } catch (const Json::exception& error) {
    throw unusable(error.what());
  }
}

// A transaction that reads first would not wait for another writer, but fail.
template <typename Work>
auto change_database(const fs::path& file, const Work& work) {
  return with_database(file, work, SQLite::TransactionBehavior::IMMEDIATE);
}

template <typename... Columns>
void insert(SQLite::Statement& statement, const Columns&... columns) {
  int index = 0;
  (statement.bind(++index, columns), ...);
  statement.exec();
  statement.reset();
  statement.clearBindings();
}

Mode mode_named(std::string_view name) {
  static const auto known =
      map_to_vector(std::array{Mode::cold, Mode::solo, Mode::shared},
                    [](Mode mode) { return std::pair(Json(mode).get<std::string>(), mode); });
  const auto* entry = find_by(known, &std::pair<std::string, Mode>::first, name);
  return entry == nullptr ? Mode::cold : entry->second;
}

void read_samples(SQLite::Statement& query, Measurement& measurement) {
  while (query.executeStep()) {
    const std::string variant = query.getColumn(0);
    if (measurement.series.empty() || measurement.series.back().variant != variant) {
      measurement.series.push_back({variant, {}});
    }
    Sample sample{.round = query.getColumn(1),
                  .mode = mode_named(query.getColumn(2).getText()),
                  .wall = Seconds(query.getColumn(3).getDouble()),
                  .cpu = Seconds(query.getColumn(4).getDouble()),
                  .peak_bytes = query.getColumn(5).getInt64()};
    if (!query.isColumnNull(6)) sample.reported = Seconds(query.getColumn(6).getDouble());
    if (!query.isColumnNull(7)) Json::parse(query.getColumn(7).getText()).get_to(sample.metrics);
    if (!query.isColumnNull(8)) sample.system = Seconds(query.getColumn(8).getDouble());
    measurement.series.back().samples.push_back(std::move(sample));
  }
  query.reset();
  for (Series& series : measurement.series) series.samples.shrink_to_fit();
}

Run run_in(SQLite::Statement& row) {
  auto run = Json::parse(row.getColumn("details").getText()).get<Run>();
  run.id = row.getColumn("id").getInt64();
  // 0.3.0 stored no scope.
  if (find_by(run.findings, &Finding::code, FindingCode::placeholder_workload) != nullptr)
    run.scope = Scope::placeholder;
  return run;
}

void add_texts(const Json& value, std::string& text) {
  if (value.is_string()) text.append(value.get_ref<const std::string&>()).append("\n");
  if (!value.is_structured()) return;
  for (const auto& item : value.items()) {
    if (value.is_object()) text.append(item.key()).append("\n");
    add_texts(item.value(), text);
  }
}

// A short word turns up by chance within digests and longer words.
bool is_mentioned(std::string_view word, std::string_view text) {
  constexpr size_t unmistakable = 6;
  if (word.size() >= unmistakable) return contains(text, word);
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (word.starts_with('/') ||
        (!is_letter_at(text, at - 1) && !is_letter_at(text, at + word.size())))
      return true;
  }
  return false;
}

// The database must not learn a secret from being told to keep it.
void keep_mentioned_words(Run& run) {
  std::vector<PrivateWord> words = std::exchange(run.private_words, {});
  append(words, private_words_here());
  std::set<std::string> metrics;
  std::string text;
  add_texts(run, text);
  for (const Measurement& measurement : run.measurements) {
    add_texts(measurement, text);
    for (const Series& series : measurement.series) {
      for (const Sample& sample : series.samples) {
        for (const Metric& metric : sample.metrics) metrics.insert(metric.name + " " + metric.unit);
      }
    }
  }
  add_texts(metrics, text);
  std::erase_if(words, [&](const PrivateWord& word) { return !is_mentioned(word.text, text); });
  run.private_words = std::move(words);
}

// The id of the last run before the project's latest comparison began, if that is known.
std::optional<int64_t> run_before_latest_comparison(const fs::path& file) {
  return with_database(file, [](SQLite::Database& database) -> std::optional<int64_t> {
    if (!database.tableExists("begun")) return std::nullopt;
    return database.execAndGet("SELECT after_run FROM begun").getInt64();
  });
}

}  // namespace

void begin_run(const fs::path& file, RunKind kind) {
  change_database(file, [&](SQLite::Database& database) {
    database.exec(R"(
      SAVEPOINT trying;
      INSERT INTO runs (details) VALUES ('');
      INSERT INTO measurements VALUES (NULL, last_insert_rowid(), '', '');
      INSERT INTO samples (measurement, variant, round, mode, wall, cpu, peak_bytes)
        VALUES (last_insert_rowid(), '', 0, '', 0, 0, 0);
      ROLLBACK TO trying;)");
    if (kind != RunKind::project) return true;
    database.exec(R"(
      CREATE TABLE IF NOT EXISTS begun (after_run INTEGER NOT NULL);
      DELETE FROM begun;
      INSERT INTO begun SELECT coalesce(max(id), 0) FROM runs;)");
    return true;
  });
}

bool is_latest_comparison(const fs::path& file, int64_t id) {
  return run_before_latest_comparison(file) == id - 1;
}

bool has_unfinished_comparison(const fs::path& file, int64_t latest_id) {
  return run_before_latest_comparison(file).value_or(0) >= latest_id;
}

void save_run(const fs::path& file, Run& run) {
  keep_mentioned_words(run);
  run.id = change_database(file, [&](SQLite::Database& database) {
    SQLite::Statement runs(database, "INSERT INTO runs VALUES (NULL, ?)");
    SQLite::Statement measurements(database, "INSERT INTO measurements VALUES (NULL, ?, ?, ?)");
    SQLite::Statement samples(database,
                              "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    insert(runs, json_text(run, -1));
    const int64_t run_id = database.getLastInsertRowid();
    for (const Measurement& measurement : run.measurements) {
      insert(measurements, run_id, measurement.configuration, json_text(measurement, -1));
      const int64_t measurement_id = database.getLastInsertRowid();
      for (const Series& series : measurement.series) {
        // As the run's details spell it, if it is not UTF-8.
        const std::string variant = Json::parse(json_text(series.variant));
        for (const Sample& sample : series.samples) {
          if (sample.reported) samples.bind(8, sample.reported->count());
          if (!sample.metrics.empty()) samples.bind(9, json_text(sample.metrics, -1));
          if (sample.system) samples.bind(10, sample.system->count());
          insert(samples, measurement_id, variant, sample.round,
                 Json(sample.mode).get<std::string>(), sample.wall.count(), sample.cpu.count(),
                 sample.peak_bytes);
        }
      }
    }
    return run_id;
  });
}

std::vector<Run> list_runs(const fs::path& file, const RunFilter& filter) {
  if (!fs::exists(file)) return {};
  return with_database(file, [&](SQLite::Database& database) {
    SQLite::Statement query(database, R"(
      SELECT id, details FROM runs
      WHERE id <= ?1 AND (?2 = '[]' OR
        json_extract(details, '$.kind') IN (SELECT value FROM json_each(?2)))
      ORDER BY id DESC LIMIT ?3)");
    SQLite::bind(query, filter.up_to, Json(filter.kinds).dump(), filter.most);
    std::vector<Run> runs;
    while (query.executeStep()) runs.push_back(run_in(query));
    return runs;
  });
}

std::optional<Json> load_conclusion(const fs::path& file, int64_t id, const std::string& version) {
  return with_database(file, [&](SQLite::Database& database) -> std::optional<Json> {
    if (!database.tableExists("conclusions")) return std::nullopt;
    SQLite::Statement query(database,
                            "SELECT details FROM conclusions WHERE run = ? AND version = ?");
    SQLite::bind(query, id, version);
    if (!query.executeStep()) return std::nullopt;
    return std::make_optional(Json::parse(query.getColumn(0).getText()));
  });
}

void save_conclusion(const fs::path& file, int64_t id, const std::string& version,
                     const Json& conclusion) {
  change_database(file, [&](SQLite::Database& database) {
    database.exec(conclusions_table);
    SQLite::Statement statement(database, "REPLACE INTO conclusions VALUES (?, ?, ?)");
    insert(statement, id, version, json_text(conclusion, -1));
    return true;
  });
}

Run load_run(const fs::path& file, std::optional<int64_t> id) {
  std::vector<Run> latest =
      list_runs(file, {.kinds = {RunKind::project, RunKind::commands, RunKind::imported}});
  if (latest.empty()) latest = list_runs(file, {});
  if (latest.empty()) {
    throw UsageError(ErrorCode::no_run, "no run is stored in " + file.string(),
                     "Run `pgo run` or `pgo bench` first.");
  }
  const int64_t wanted = id.value_or(latest.front().id);
  return with_database(file, [&](SQLite::Database& database) {
    SQLite::Statement runs(database, "SELECT id, details FROM runs WHERE id = ?");
    runs.bind(1, wanted);
    if (!runs.executeStep()) {
      throw UsageError(ErrorCode::no_run, "there is no run " + std::to_string(wanted),
                       "`pgo history` lists them.");
    }
    Run run = run_in(runs);

    SQLite::Statement measurements(
        database, "SELECT id, details FROM measurements WHERE run = ? ORDER BY id");
    SQLite::Statement samples(
        database,
        "SELECT variant, round, mode, wall, cpu, peak_bytes, reported, metrics, system "
        "FROM samples WHERE measurement = ? ORDER BY rowid");
    measurements.bind(1, wanted);
    while (measurements.executeStep()) {
      run.measurements.push_back(
          Json::parse(measurements.getColumn(1).getText()).get<Measurement>());
      samples.bind(1, measurements.getColumn(0).getInt64());
      read_samples(samples, run.measurements.back());
    }
    return run;
  });
}

}  // namespace pgokit::store
