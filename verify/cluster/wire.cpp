#include "verify/cluster/wire.h"

#include <algorithm>
#include <bit>
#include <concepts>
#include <type_traits>

#include "core/table/bytes.h"
#include "verify/request/claims.h"

namespace bouton {
namespace {

template <class T, class... Kinds>
concept Is = (std::same_as<std::remove_const_t<T>, Kinds> || ...);

template <class T>
concept Whole = std::is_integral_v<T> || std::is_enum_v<T>;

// Places among the claims of the rules. The one past them is --check.
std::vector<std::size_t> places_of_claims(const Job& job) {
  const std::vector<Claim>& offered = job.game.rules->claims;
  std::vector<std::size_t> places(job.claims.size());
  std::ranges::transform(job.claims, places.begin(), [&](const Claim& claim) {
    const auto is_same = [&](const Claim& other) {
      return other.where.source == claim.where.source && other.name == claim.name && other.play == claim.play;
    };
    return std::ranges::find_if(offered, is_same) - offered.begin();
  });
  return places;
}

// Hands all the fields of a struct to `visit`. A struct that gains a field stops compiling here until it is moved to
// the line for its new count, so none is left behind unnoticed.
template <class T, class Visit>
void visit_fields(T& item, Visit& visit) {
  if constexpr (Is<T, Source>) {
    auto& [name, text, presets] = item;  // The params go as values.
    visit(name, text);
  } else if constexpr (Is<T, Position, Bounds, Failure, Headway>) {
    auto& [a, b] = item;
    visit(a, b);
  } else if constexpr (Is<T, ClaimTexts, ClaimResult, Ending>) {
    auto& [a, b, c] = item;
    visit(a, b, c);
  } else if constexpr (Is<T, Tally, OtherEntry>) {
    auto& [a, b, c, d] = item;
    visit(a, b, c, d);
  } else if constexpr (Is<T, Storage, Entry>) {
    auto& [a, b, c, d, e] = item;
    visit(a, b, c, d, e);
  } else if constexpr (Is<T, Machine>) {
    auto& [a, b, c, d, e, f, g, h, i] = item;
    visit(a, b, c, d, e, f, g, h, i);
  } else if constexpr (Is<T, JobResult>) {
    auto& [a, b, c, d, e, f, g, h, i, j, k] = item;
    visit(a, b, c, d, e, f, g, h, i, j, k);
  } else {
    static_assert(Is<T, TableSpec>);
    auto& [game, a, b, c] = item;
    auto& [rules, d, e, f, g, h] = game;  // The rules go as text.
    visit(a, b, c, d, e, f, g, h);
  }
}

class Writer {
 public:
  template <class... T>
  void operator()(const T&... items) {
    (put(items), ...);
  }
  [[nodiscard]] const std::string& bytes() const { return out_.bytes(); }

 private:
  void put(double real) { out_.word(std::bit_cast<std::uint64_t>(real)); }
  void put(const std::string& text) { out_.text(text); }
  void put(const std::filesystem::path& path) { put((path.empty() ? path : absolute(path)).string()); }
  void put(const Value& value) { out_.values({value}); }

  void put(const Job& job) {
    (*this)(*job.game.rules->source, job.claim_texts ? *job.claim_texts : ClaimTexts(), places_of_claims(job));
    operator()<TableSpec, Counting, Resources, Storage>(job, job, job, job);
  }

  template <class T>
  void put(const T& item) {
    if constexpr (Whole<T>) {
      out_.number(static_cast<Int>(item));
    } else if constexpr (Is<T, Counting, Resources>) {
      static_assert(std::is_trivially_copyable_v<T>);
      out_.text({reinterpret_cast<const char*>(&item), sizeof item});
    } else {
      visit_fields(item, *this);
    }
  }
  template <class T>
  void put(const std::optional<T>& item) {
    out_.flag(item.has_value());
    if (item) put(*item);
  }
  template <class T>
  void put(const std::vector<T>& items) {
    out_.count(items.size());
    for (const T& item : items) put(item);
  }
  Encoder out_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : in_(bytes) {}
  template <class... T>
  void operator()(T&... items) {
    (get(items), ...);
  }
  void finish() const { in_.finish(); }

 private:
  void get(double& real) { real = std::bit_cast<double>(in_.word()); }
  void get(std::string& text) { text = in_.text(); }
  void get(std::filesystem::path& path) { path = in_.text(); }
  void get(Value& value) { value = in_.values().at(0); }
  void get(Job& job) {
    Source source;
    ClaimTexts texts;
    std::vector<std::size_t> places;
    (*this)(source, texts, places);
    operator()<TableSpec, Counting, Resources, Storage>(job, job, job, job);
    const RuleFile& rules = *(job.game.rules = parse_with_claims(std::move(source), texts));
    for (const std::size_t place : places)
      job.claims.push_back(place < rules.claims.size() ? rules.claims[place]
                                                       : claim_of_check(rules, *texts.check, job.play));
    if (texts.where) add_hypothesis(job.claims, rules, *texts.where);
  }

  template <class T>
  void get(T& item) {
    if constexpr (Whole<T>) {
      item = static_cast<T>(in_.number());
    } else if constexpr (Is<T, Counting, Resources>) {
      T plain;  // The padding of a job's part may hold the next one.
      in_.text().copy(reinterpret_cast<char*>(&plain), sizeof plain);
      item = plain;
    } else {
      visit_fields(item, *this);
    }
  }
  template <class T>
  void get(std::optional<T>& item) {
    if (in_.flag()) get(item.emplace());
  }
  template <class T>
  void get(std::vector<T>& items) {
    items.resize(in_.length());
    for (T& item : items) get(item);
  }
  Decoder in_;
};

}  // namespace

template <class T>
std::string to_wire(const T& item) {
  Writer writer;
  writer(item);
  return writer.bytes();
}

template <class T>
T from_wire(const std::string& bytes) {
  T item;
  Reader reader(bytes);
  reader(item);
  reader.finish();
  return item;
}

template std::string to_wire(const Job&);
template std::string to_wire(const Ending&);
template std::string to_wire(const Entry&);
template std::string to_wire(const Headway&);
template std::string to_wire(const Machine&);
template Job from_wire(const std::string&);
template Ending from_wire(const std::string&);
template Entry from_wire(const std::string&);
template Headway from_wire(const std::string&);
template Machine from_wire(const std::string&);

}  // namespace bouton
