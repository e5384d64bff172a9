// Where each variable is kept while a stage is lowered, and how to read and write its parts.
#pragma once

#include <vector>

#include "glsl/ast.h"
#include "glsl/lowering/words.h"
#include "shader_vm/control_flow.h"

namespace tessera::glsl {

// A value that branches can assign to. Like a vm::Variable, it must not outlive the body that made it.
class MutableWords {
public:
    explicit MutableWords(const Words& initial) : words_(initial.begin(), initial.end()) {}

    Words get() const {
        return generate(words_.size(), [&](size_t i) { return AnyWord{words_[i].get()}; });
    }
    void set(const Words& value) {
        for (size_t i = 0; i < value.size(); ++i) words_[i].set(value[i]);
    }

private:
    std::vector<vm::UntypedVariable> words_;
};

struct Home {
    enum class Kind : uint8_t {
        Values,     // Plain IR values. They stay constant inside loops, and a store changes every lane.
        Variables,  // One vm::Variable for each word.
        Locals,     // The lane's own memory, for large arrays with computed indices.
        Uniforms,
    };

    Kind kind = Kind::Values;
    int first = 0;
};

// A variable, or the part of one that members, indices and swizzles have picked.
struct Place {
    // An index that is known only at run time, already clamped to below `count`.
    struct Step {
        I32 index;
        int count;
        int stride;
    };

    Home home;  // With the constant part of the offset added.
    Type type;
    std::vector<Step> steps;
    Swizzle swizzle;

    // Each of these narrows the place, to a part of type `part`.
    void selectMember(int offset, const Type& part);
    void selectComponents(const Swizzle& components, const Type& part);
    void selectIndex(I32 index, const Type& part);

    // Where word `word` of the value is, leaving the steps aside.
    int positionOf(size_t word) const {
        return home.first + (swizzle.count > 0 ? swizzle.components[word] : static_cast<int>(word));
    }
};

class VariableStore {
public:
    explicit VariableStore(int variableCount) : homes_(variableCount), locals_(variableCount, kNoLocals) {}

    // Forgets, when it ends, all that was declared during its life.
    class Scope {
    public:
        explicit Scope(VariableStore& store)
            : store_(store), values_(store.values_.size()), variables_(store.variables_.size()) {}
        ~Scope();
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        VariableStore& store_;
        size_t values_;
        size_t variables_;
    };

    void declare(const Variable& variable, const Words& initial);
    // Functions do not recurse, so a variable has one home at a time.
    Home& homeOf(const Variable& variable) { return homes_[variable.number]; }
    Place placeOf(const Variable& variable) const { return {homes_[variable.number], variable.type}; }
    // A home for a value that has no variable.
    Home hold(const Words& value);

    Words load(const Place& place);
    void store(const Place& place, const Words& value);

    // Whether any store could have reached word `word` of a variable that is not in Locals.
    bool isStored(const Variable& variable, int word) const;
    // Goes up with each load of something that stores can change.
    size_t mutableLoads() const { return mutableLoads_; }

private:
    static constexpr int kNoLocals = -1;

    struct Slot {
        vm::UntypedVariable variable;
        bool isStored = false;
    };

    void declareInLocals(const Variable& variable, const Words& initial);
    vm::Id read(Home::Kind kind, int position) const;

    std::vector<Home> homes_;  // By Variable::number.
    std::vector<int> locals_;  // The same: every inlined copy of a variable shares its memory.
    std::vector<vm::Id> values_;
    std::vector<Slot> variables_;
    size_t localWords_ = 0;
    size_t mutableLoads_ = 0;
};

}  // namespace tessera::glsl
