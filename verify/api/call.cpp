#include "verify/api/call.h"

#include <fmt/format.h>

#include "core/base/plain_text.h"
#include "verify/catalog/catalog.h"

namespace bouton {

Source source_of(const std::string& name, const std::string& text) {
  return text.empty() ? built_in_source(name) : Source{name, text};
}

Request solver_request(const SolverOptions& options, Relay& relay) {
  Request request;
  for (const auto& [name, value] : options.params) request.add_setting(name + "=" + value);
  if (options.play) request.plays = {options.play == Convention::kNormal ? Play::kNormal : Play::kMisere};
  request.sorted = options.sorted;
  request.grundy = options.grundy;
  request.threads = options.threads.value_or(request.threads);
  request.memory = options.memory.value_or(request.memory);
  request.has_default_threads = !options.threads;
  request.has_default_memory = !options.memory;
  request.should_stop = [&relay] { return relay.should_stop(); };
  return request;
}

void read_flags(std::string_view command, const std::vector<Flag>& flags, const FlagValues& given) {
  std::map<std::string, std::vector<std::string>> values;
  for (const auto& [name, value] : given) values[name].push_back(value);
  std::vector<std::string> names;
  for (const Flag& flag : flags) {
    names.push_back(flag.name);
    const auto own = values.extract(flag.name);
    if (own.empty()) continue;
    const std::vector<std::string>& texts = own.mapped();
    if (texts.size() > 1 && !flag.repeats()) throw InputError(fmt::format("--{} is given more than once", flag.name));
    if (auto* const* is_on = std::get_if<bool*>(&flag.target)) {
      if (!texts.front().empty()) throw InputError(fmt::format("--{} takes no value", flag.name));
      **is_on = true;
    } else {
      flag.read(texts);
    }
  }
  if (values.empty()) return;
  const std::string& unknown = values.begin()->first;
  throw InputError(fmt::format("{} has no flag --{}. {}", command, plain_line(unknown), suggestion(unknown, names)));
}

std::vector<Int> numbers_of(const Value& value) {
  if (!value.is_list()) return {value.number()};
  std::vector<Int> numbers;
  for (const Value& item : value.items()) numbers.push_back(item.number());
  return numbers;
}

SolvedPosition public_position(const Game& game, const Entry& entry) {
  SolvedPosition solved{entry.position.piles, {}, entry.is_p, entry.grundy};
  for (std::size_t i = 0; i < entry.position.state.size(); ++i)
    solved.state[game.rules->states[i].name] = numbers_of(entry.position.state[i]);
  return solved;
}

}  // namespace bouton
