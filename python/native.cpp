// The native half of the Python package. It passes flags in and JSON and arrays out; python/bouton gives them types.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <atomic>
#include <chrono>
#include <future>

#include "include/bouton/bouton.h"

namespace py = pybind11;

namespace bouton {
namespace {

// Python runs signal handlers only on its main thread, and a solver may leave the thread that called it waiting. So the
// work gets a thread of its own, and the caller wakes to look for Ctrl-C and to tell `progress`.
void run_watched(const py::function& progress, const std::function<void(const Observer&)>& work) {
  constexpr std::chrono::milliseconds kBetweenLooks(100);
  std::atomic<double> fraction = 0;
  std::atomic<bool> must_stop = false;
  const Observer observer{[&](double done) { fraction = done; }, [&] { return must_stop.load(); }};
  std::future<void> finished = std::async(std::launch::async, work, std::cref(observer));
  // Not gil_scoped_release: at exit, Python ends a daemon thread as it takes the lock, which a destructor cannot bear.
  const auto has_finished = [&] {
    PyThreadState* const thread = PyEval_SaveThread();
    const bool is_ready = finished.wait_for(kBetweenLooks) == std::future_status::ready;
    PyEval_RestoreThread(thread);
    return is_ready;
  };
  try {
    while (!has_finished()) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      progress(fraction.load());
    }
  } catch (const py::error_already_set&) {
    must_stop = true;
    while (!has_finished()) continue;
    throw;
  }
  finished.get();
  progress(1.0);
}

template <class Work>
auto watched(const py::function& progress, const Work& work) {
  std::optional<decltype(work(Observer()))> result;
  run_watched(progress, [&](const Observer& observer) { result = work(observer); });
  return std::move(*result);
}

// File names need not be UTF-8.
py::object text_of(const std::string& text) { return py::bytes(text).attr("decode")("utf-8", "backslashreplace"); }

py::tuple output_of(const CommandOutput& output) {
  return py::make_tuple(output.status, text_of(output.json), text_of(output.text), text_of(output.citation));
}

py::object arrays_of(const py::object& owner) {
  const std::optional<TableArrays> arrays = owner.cast<const GameTable&>().arrays();
  if (!arrays) return py::none();
  const auto view = [&](const char* type, const void* items) -> py::object {
    if (items == nullptr) return py::none();
    const py::dtype dtype(type);
    std::vector<std::size_t> strides = arrays->strides;
    for (std::size_t& stride : strides) stride *= dtype.itemsize();
    py::array array(dtype, arrays->shape, strides, items, owner);
    array.attr("setflags")(py::arg("write") = false);
    return array;
  };
  return py::make_tuple(view("bool", arrays->is_p), view("bool", arrays->is_position), view("int32", arrays->grundy));
}

py::array rows_of(const GameTable& table, bool with_values, const py::function& progress) {
  auto rows = std::make_unique<NumberRows>(watched(progress, [&](const Observer& observer) {
    return with_values ? table.values(observer) : table.p_positions(observer);
  }));
  const py::capsule owner(rows.get(), [](void* owned) { delete static_cast<NumberRows*>(owned); });
  const NumberRows& kept = *rows.release();
  const std::vector<std::size_t> shape{kept.numbers.size() / kept.width, kept.width};
  return {py::dtype("int64"), shape, kept.numbers.data(), owner};
}

void raise_error(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(std::move(thrown));
  } catch (const Error& error) {
    const py::object type = py::module_::import("bouton").attr("Error");
    PyErr_SetObject(type.ptr(), type(text_of(error.what()), error.status()).ptr());
  }
}

void define(py::module_& module) {
  py::register_local_exception_translator(raise_error);
  module.attr("version") = BOUTON_VERSION;
  module.def("built_in_names", &PileGame::built_in_names);

  py::class_<GameTable>(module, "Table")
      .def("output", [](const GameTable& table) { return output_of(table.output()); })
      .def("pile_names", &GameTable::pile_names)
      .def("states",
           [](const GameTable& table) {
             py::list states;
             for (const StateAxis& state : table.states())
               states.append(py::make_tuple(state.name, state.is_list, state.values));
             return states;
           })
      .def("at",
           [](const GameTable& table, const std::vector<std::int64_t>& piles, const StateValues& state) {
             const SolvedPosition found = table.at(piles, state);
             return py::make_tuple(found.piles, found.state, found.is_p, found.grundy);
           })
      .def("picture",
           [](const GameTable& table, const py::function& progress) {
             return py::bytes(watched(progress, [&](const Observer& observer) { return table.picture(observer); }));
           })
      .def("arrays", arrays_of)
      .def("rows", rows_of);

  py::class_<PileGame>(module, "Game")
      .def_static("load", &PileGame::load)
      .def_static("parse", &PileGame::parse)
      .def("rules", [](const PileGame& game) { return text_of(game.rules()); })
      .def("run",
           [](const PileGame& game, const std::string& command, const FlagValues& flags, const py::function& progress) {
             return output_of(
                 watched(progress, [&](const Observer& observer) { return game.run(command, flags, observer); }));
           })
      .def("plot",
           [](const PileGame& game, const FlagValues& flags, const py::function& progress) {
             const Figure figure =
                 watched(progress, [&](const Observer& observer) { return game.plot(flags, observer); });
             return py::make_tuple(figure.status, py::bytes(figure.bytes), text_of(figure.warnings));
           })
      .def("solve", [](const PileGame& game, const FlagValues& flags, const py::function& progress) {
        SolveOptions options;
        options.flags = flags;
        return watched(progress, [&](const Observer& observer) { return game.solve(options, observer); });
      });
}

}  // namespace
}  // namespace bouton

PYBIND11_MODULE(_native, module) { bouton::define(module); }
