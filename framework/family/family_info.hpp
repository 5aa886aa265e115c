// What a family says of itself, as plain data that travels between the host and its workers. <ksweep/family.h> has the
// meaning of each member.
#pragma once

#include <string>
#include <vector>

#include "ksweep/family.h"

namespace ksweep {

struct FamilyOption {
  std::string name;
  ksweep_role role = 0;
  std::string default_value;
  std::string help;
  std::string accepts;
  std::string walk;
};

struct FamilyOperand {
  std::string name;
  ksweep_type type = 0;
  ksweep_access access = 0;
  std::string extents;
  std::string strides;
};

struct FamilyFunction {
  std::string name;
  std::string summary;
  std::vector<FamilyOption> options;
  std::vector<FamilyOperand> operands;
  std::string generic_name;
  std::string legal_if;
  std::string operations;
  std::string terms;
  ksweep_type compute_type = 0;
  std::string data;
  bool has_only_contract = false;
};

struct FamilyInfo {
  std::string path;
  std::string plugin{};  // if the path is a script's: the plugin that runs it
  std::string typed{};   // what followed --family, if the user named it
  std::string error{};   // why it did not load; the members below are then empty
  std::string name{};
  std::vector<FamilyFunction> functions{};
};

void members(auto& wire, FamilyOption& item) {
  wire(item.name, item.role, item.default_value, item.help, item.accepts, item.walk);
}
void members(auto& wire, FamilyOperand& item) { wire(item.name, item.type, item.access, item.extents, item.strides); }
void members(auto& wire, FamilyFunction& item) {
  wire(item.name, item.summary, item.options, item.operands, item.generic_name, item.legal_if, item.operations,
       item.terms, item.compute_type, item.data, item.has_only_contract);
}
void members(auto& wire, FamilyInfo& item) { wire(item.path, item.plugin, item.error, item.name, item.functions); }

}  // namespace ksweep
