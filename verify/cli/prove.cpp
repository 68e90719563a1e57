#include <unistd.h>

#include "verify/batch/proof_runner.h"
#include "verify/catalog/catalog.h"
#include "verify/cli/command.h"

namespace bouton {
namespace {

class ProveCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{"prove",
                "Prove a game's claims for piles of every size",
                {game_operand(game_)},
                proof_flags(request_),
                {"nim --piles 3..8", "pointer --piles any", "wythoff --check 'P implies P(y, x)'"}};
    return usage.add({emit_flag(request_), json_flag(json_), quiet_flag(quiet_)});
  }

  int run() override {
    Progress progress(quiet_);
    const std::vector<PlannedProof> proofs = plan_proofs(game_source(*game_), request_);
    ProofWriter writer{Colours(STDOUT_FILENO)};
    const std::vector<ProofReport> reports = run_all_proofs(proofs, progress, [&](const ProofReport& report) {
      progress.print_result(json_ ? proof_json(report) : writer.text_of(report));
    });
    const std::string citations = json_ ? "" : proof_citations(reports);
    if (!citations.empty()) progress.print_result('\n' + citations);
    return status_of_proofs(reports);
  }

 private:
  std::optional<std::string> game_;
  ProofRequest request_;
  bool json_ = false;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> prove_command() { return std::make_unique<ProveCommand>(); }

}  // namespace bouton
