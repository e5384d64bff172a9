// Branches, loops and mutable variables over lanes, turned into masks and SSA as they are emitted.
#pragma once

#include <functional>

#include "shader_vm/values.h"

namespace tessera::vm {

// The lanes for which the code now being emitted runs. All of them, outside any control flow.
Mask activeLanes();

// Emits `body` for the active lanes that meet `condition`, or not at all if there can be none. Values
// leave the body only through Variables. A store inside must be masked with activeLanes().
void when(Mask condition, const std::function<void()>& body);

// Emits `body` for the active lanes that meet `condition`, with no branch, and with nothing promised for
// the other lanes. So values leave it freely, and Variables are assigned without a Select.
void onlyFor(Mask condition, const std::function<void()>& body);

// Names a `block` or a `loop` that is being emitted.
struct Label {
    int depth;
};

// Emits `body`. Lanes that leave() it go on after it. This is how to `return` and `continue`.
void block(const std::function<void(Label)>& body);

// Repeats `body` until every lane has left. Each round draws the body's size from the lane's budget of work,
// which all loops of one program share; the first lane to overdraw it aborts the run.
void loop(const std::function<void(Label)>& body);

// The active lanes run nothing more until the end of `target`. Their Variables keep their values.
void leave(Label target);

// A mutable F32, I32 or Mask. Assignment changes the active lanes only.
// It must not outlive the body in which it was made.
class UntypedVariable {
public:
    explicit UntypedVariable(Id initial);
    UntypedVariable(UntypedVariable&& other) noexcept = default;
    UntypedVariable& operator=(UntypedVariable&&) = delete;

    Id get() const;
    void set(Id value);

private:
    int index_;
};

template <typename T>
class Variable {
public:
    explicit Variable(T initial) : variable_(initial.id) {}

    T get() const { return T::fromId(variable_.get()); }
    void set(T value) { variable_.set(value.id); }

private:
    UntypedVariable variable_;
};

}  // namespace tessera::vm
