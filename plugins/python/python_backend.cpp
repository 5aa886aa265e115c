#include "python/python_backend.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ksweep::plugin::python {

PythonBackend::PythonBackend(const Object& module, std::string device, std::optional<int> gpu)
    : description_{.device = std::move(device),
                   .library = module["library"].text(),
                   .traits = module["traits"].texts()},
      tailoring_{KSWEEP_TAILORING_SIZE,
                 [](void* state, const ksweep_outline* outline, const ksweep_option* const** options,
                    const char** limits, ksweep_error* error) {
                   return guarded(error, [&] {
                     auto& self = dynamic_cast<PythonBackend&>(backend_of(state));
                     self.tailor(*outline);
                     *options = self.tailored_options_.data();
                     *limits = detail::text_or_null(self.implementations_[outline->function_index].binding->limits);
                   });
                 }} {
  if (gpu) description_.traits.emplace_back(KSWEEP_TRAIT_CUTS_SUBNORMAL_PRODUCTS);  // any may use its matrix units
  for (const auto& offered : module["implementations"].items()) {
    const Object code = offered["code"];
    ArrayLibrary arrays(module["arrays"]["get"](offered["arrays"]), gpu);
    Declaration declaration{.function = offered["name"].text(),
                            .code_name = code["name"].text(),
                            .parameters = code["parameters"].texts(),
                            .required = code["required"].texts(),
                            .statements = statements_of(offered),
                            .wants_contiguous = offered["layouts"].text() == "contiguous",
                            .takes_negative_strides = arrays.is_numpy()};
    description_.functions.push_back({declaration.function});
    implementations_.push_back({std::move(declaration), code["call"], std::move(arrays)});
  }
}

void PythonBackend::tailor(const ksweep_outline& outline) {
  const Lock lock;
  Implementation& implementation = implementations_.at(outline.function_index);
  const Binding& binding = implementation.binding.emplace(bind(implementation.declaration, outline));
  implementation.parameter_names.clear();
  for (const auto& parameter : binding.parameters)
    implementation.parameter_names.emplace_back(PyUnicode_InternFromString(parameter.name.c_str()));
  const auto text = detail::text_or_null;
  tailored_options_ = {};
  for (const Option& option : binding.options) {
    tailored_options_.add({KSWEEP_OPTION_SIZE, option.name.c_str(), option.kind, text(option.accepts),
                           text(option.walk), text(option.default_value), text(option.help)});
  }
}

const void* PythonBackend::extension(std::string_view name) { return name == KSWEEP_TAILORING ? &tailoring_ : nullptr; }

void PythonBackend::supports(const Call& call) {
  const Implementation& implementation = implementations_.at(call.function_index());
  if (!implementation.binding) throw Error(KSWEEP_UNSUPPORTED, "the host has not described the function");
  require_supported(implementation.declaration, *implementation.binding, call);
}

// Kernels may rely on the 16 bytes to which a new tensor is aligned, and Triton compiles again for less.
size_t PythonBackend::alignment(const Call& call, const ksweep_operand& /*operand*/) {
  return implementations_.at(call.function_index()).declaration.wants_contiguous ? 16 : 1;
}

const View& PythonBackend::add_view(const Call& call, const ksweep_operand& operand) {
  const auto made = std::ranges::find(views_, &operand, [](const View& view) { return &view.operand(); });
  if (made != views_.end()) return *made;
  const Binding& binding = *current_->binding;
  const auto option = binding.transposing_options.find(operand.name);
  const auto trans = option != binding.transposing_options.end() ? call.text(option->second.c_str()) : "n";
  return views_.emplace_back(current_->arrays, operand,
                             View::Shaping{binding.has_batch_dimension, trans != "n", trans == "c"});
}

void PythonBackend::prepare(const Call& call) {
  const Lock lock;
  current_ = &implementations_.at(call.function_index());
  call_ = &call.abi();
  returned_ = {};
  views_.clear();
  arguments_ = Object::dictionary();
  takes_output_ = false;
  is_first_run_ = true;
  const auto& parameters = current_->binding->parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const char* meaning = parameters[i].meaning.c_str();
    const ksweep_operand* operand = parameters[i].is_operand ? ksweep_find_operand(call_, meaning) : nullptr;
    takes_output_ |= operand != nullptr && operand->access != KSWEEP_READ;
    arguments_.set(current_->parameter_names[i], operand != nullptr ? add_view(call, *operand).array()
                                                 : parameters[i].is_operand
                                                     ? Object::none()
                                                     : value_of(call.argument(meaning), call_->compute_type));
  }
  for (const auto* operand = call_->operands; *operand != nullptr; ++operand) {
    if ((*operand)->access != KSWEEP_READ) add_view(call, **operand);
  }
}

void PythonBackend::run(const Call& /*call*/) {
  const Lock lock;
  returned_ = {};
  for (const View& view : views_) view.read_operand();
  // Later runs may be timed.
  returned_ = std::exchange(is_first_run_, false) ? current_->arrays.call_with_poison(current_->code, arguments_)
                                                  : current_->code.call_with_names(arguments_);
}

void PythonBackend::wait() {
  const Lock lock;
  const Object returned = std::move(returned_);
  if (!returned.is_set()) return;
  if (!returned.is_none()) {
    const Object outputs = Object::dictionary();
    for (const auto* operand = call_->operands; *operand != nullptr; ++operand) {
      if ((*operand)->access == KSWEEP_READ) continue;
      const View& view = add_view(Call(*call_), **operand);
      outputs.set(Object::of((*operand)->name), Object::tuple(view.array(), Object::of(view.form())));
    }
    current_->arrays.deliver()(returned, outputs);
  } else if (!takes_output_) {
    throw Error(KSWEEP_FAILED,
                fmt::format("{} returned nothing, and takes no output", current_->declaration.code_name));
  }
  for (const View& view : views_) view.write_operand();
}

}  // namespace ksweep::plugin::python
