#include <unistd.h>

#include "core/rules/parser.h"
#include "verify/batch/status.h"
#include "verify/catalog/catalog.h"
#include "verify/cli/command.h"
#include "verify/report/json.h"
#include "verify/report/phrases.h"
#include "verify/report/text.h"

namespace bouton {
namespace {

class ListCommand : public Command {
 public:
  Usage usage() override { return {"list", "List the built-in games with their claims", {}, {json_flag(json_)}, {""}}; }

  int run() override {
    std::vector<std::string> listings;
    for (const std::string& name : built_in_game_names()) {
      const RuleFile rules = parse_rules(built_in_source(name));
      listings.push_back(json_ ? listing_json(rules) : listing_text(rules, Colours(STDOUT_FILENO)));
    }
    print_out(joined(listings, json_ ? "" : "\n"));
    return kStatusHolds;
  }

 private:
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<ListCommand>(); }

}  // namespace bouton
