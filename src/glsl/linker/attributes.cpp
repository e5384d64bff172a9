#include "glsl/linker/attributes.h"

namespace tessera::glsl {
namespace {

constexpr int kUnbound = -1;

// One bit for each location that the attribute would take.
uint32_t locationsAt(const Attribute& attribute, int first) {
    return ((1u << attribute.type.columns) - 1) << first;
}

bool fitsAt(const Attribute& attribute, int first) {
    return first >= 0 && first <= shader::kMaxAttributes - attribute.type.columns;
}

int firstFreeLocation(const Attribute& attribute, uint32_t taken) {
    for (int first = 0; fitsAt(attribute, first); ++first) {
        if ((taken & locationsAt(attribute, first)) == 0) return first;
    }
    failToLink("the attribute '", attribute.name, "' does not fit within the limit of ",
               shader::kMaxAttributes, " locations");
}

}  // namespace

std::vector<Attribute> locateAttributes(StageLayout& vertex, const std::map<std::string, int>& bindings) {
    std::vector<const Variable*> variables;
    std::vector<Attribute> attributes;
    uint32_t taken = 0;
    for (const Variable* global : vertex.shader.globals) {
        if (global->storage != Storage::Attribute || !global->isActive) continue;
        const Type& type = global->type;
        Attribute attribute{std::string(global->name), {type.basic, type.rows, type.columns}, kUnbound};
        if (const auto binding = bindings.find(attribute.name); binding != bindings.end()) {
            attribute.location = binding->second;
            if (!fitsAt(attribute, attribute.location)) {
                failToLink("the attribute '", attribute.name, "' does not fit at location ",
                           attribute.location);
            }
            taken |= locationsAt(attribute, attribute.location);
        }
        variables.push_back(global);
        attributes.push_back(std::move(attribute));
    }

    // The widest go first, while there are still gaps that hold them.
    for (int columns = 4; columns >= 1; --columns) {
        for (Attribute& attribute : attributes) {
            if (attribute.location != kUnbound || attribute.type.columns != columns) continue;
            attribute.location = firstFreeLocation(attribute, taken);
            taken |= locationsAt(attribute, attribute.location);
        }
    }
    for (size_t i = 0; i < attributes.size(); ++i)
        vertex.firstWords[variables[i]->number] = 4 * attributes[i].location;
    return attributes;
}

}  // namespace tessera::glsl
