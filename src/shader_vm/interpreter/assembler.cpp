#include "shader_vm/interpreter/assembler.h"

#include <utility>

#include "shader_vm/interpreter/lifetimes.h"

namespace tessera::vm::interpreter {
namespace {

struct Register {
    uint32_t offset = 0;  // No register has offset zero, where the RunState is.
    uint8_t stride = 0;

    bool operator==(const Register&) const = default;
};

// Hands out the most recently freed register first, as it is the likeliest to be in the cache.
class RegisterFile {
public:
    explicit RegisterFile(int localWords) : size_(sizeof(RunState) + localWords * kBatchBytes) {}

    size_t size() const { return size_; }

    Register take(bool isScalar, bool isInvariant) {
        static_assert(kBatchItems * sizeof(uint64_t) <= kItemBytes);
        if (isInvariant) return {grow(kItemBytes), 0};
        const uint8_t stride = isScalar ? sizeof(uint64_t) : kItemBytes;
        std::vector<uint32_t>& unused = isScalar ? freeScalars_ : freeWords_;
        if (unused.empty()) return {grow(isScalar ? kItemBytes : kBatchBytes), stride};
        const uint32_t offset = unused.back();
        unused.pop_back();
        return {offset, stride};
    }

    void release(Register reg) {
        if (reg.stride != 0) (reg.stride == kItemBytes ? freeWords_ : freeScalars_).push_back(reg.offset);
    }

private:
    uint32_t grow(size_t bytes) {
        size_ += bytes;
        return static_cast<uint32_t>(size_ - bytes);
    }

    size_t size_;
    std::vector<uint32_t> freeWords_;
    std::vector<uint32_t> freeScalars_;
};

class Assembler {
public:
    Assembler(const Program& program, const Handlers& handlers)
        : code_(program.code),
          handlers_(handlers),
          lifetimes_(program),
          file_(program.localWords),
          registers_(lifetimes_.all.size()),
          firstToEnd_(code_.size(), -1),
          nextToEnd_(registers_.size(), -1) {
        assembly_.body.reserve(code_.size());
    }

    Assembly run() {
        for (Id id = 0; id < std::ssize(code_); ++id) {
            translate(id);
            releaseEnding(id);
        }
        append(assembly_.prologue, kStop, {});
        append(assembly_.body, kStop, {});
        assembly_.registerBytes = file_.size();
        return std::move(assembly_);
    }

private:
    struct OpenLoop {
        Id start;
        size_t head;
    };

    Register registerOf(Id id) const { return registers_[lifetimes_.of[id]]; }

    // Gives a lifetime its register, unless it has one from a Phi.
    Register begin(int index) {
        const Lifetime& lifetime = lifetimes_.all[index];
        if (registers_[index].offset == 0) {
            registers_[index] = file_.take(lifetime.isScalar, lifetime.isInvariant);
            nextToEnd_[index] = std::exchange(firstToEnd_[lifetime.last], index);
        }
        return registers_[index];
    }

    void releaseEnding(Id id) {
        for (int index = std::exchange(firstToEnd_[id], -1); index >= 0; index = nextToEnd_[index]) {
            file_.release(registers_[index]);
        }
    }

    void append(std::vector<Step>& steps, Op op, std::span<const Register> operands, int32_t imm = 0,
                int32_t imm2 = 0) const {
        const size_t first = steps.size();
        steps.push_back({handlers_[op], imm});
        for (int i = 1; i < lengthOf(op); ++i) steps.push_back({nullptr, imm2});
        for (size_t i = 0; i < operands.size(); ++i) {
            Step& holder = steps[first + i / Step::kOperands];
            holder.offsets[i % Step::kOperands] = operands[i].offset;
            holder.strides[i % Step::kOperands] = operands[i].stride;
        }
    }

    void translate(Id id) {
        const Instruction& instruction = code_[id];
        switch (instruction.op) {
            case Op::Bitcast:
            case Op::Result: break;
            case Op::If: beginSkip(instruction.args[0]); break;
            case Op::EndIf: endSkip(); break;
            case Op::Loop: loops_.push_back({id, assembly_.body.size()}); break;
            case Op::Phi:
                releaseEnding(id);
                copy(begin(lifetimes_.of[id]), registerOf(instruction.args[0]));
                loops_.back().head = assembly_.body.size();
                break;
            case Op::Repeat: repeat(instruction.args[0]); break;
            default: compute(id); break;
        }
    }

    void compute(Id id) {
        const Instruction& instruction = code_[id];
        const int results = resultCount(instruction);
        if (results == 1) releaseEnding(id);

        std::array<Register, 10> operands;
        size_t count = 0;
        for (int i = 0; i < results; ++i) operands[count++] = begin(lifetimes_.of[id] + i);
        for (const Id argument : instruction.arguments()) operands[count++] = registerOf(argument);

        std::vector<Step>& steps =
            results > 0 && operands[0].stride == 0 ? assembly_.prologue : assembly_.body;
        if (instruction.op == Op::Const && instruction.type == Type::Scalar) {
            append(steps, Op::Argument, {operands.data(), count}, -1, instruction.imm);
        } else {
            append(steps, instruction.op, {operands.data(), count}, instruction.imm, instruction.imm2);
        }
    }

    void copy(Register to, Register from) {
        if (to != from) append(assembly_.body, kCopy, std::array{to, from});
    }

    void beginSkip(Id mask) {
        skips_.push_back(assembly_.body.size());
        append(assembly_.body, kJumpIfEmpty, std::array{registerOf(mask)});
    }

    void endSkip() {
        assembly_.body[skips_.back()].imm = static_cast<int32_t>(assembly_.body.size() - skips_.back());
        skips_.pop_back();
    }

    // The Phis change only if there is another round: the last round's stay visible after the loop.
    void repeat(Id mask) {
        const OpenLoop loop = loops_.back();
        loops_.pop_back();
        beginSkip(mask);
        advancePhis(loop.start);
        append(assembly_.body, kJump, {}, -static_cast<int32_t>(assembly_.body.size() - loop.head));
        endSkip();
    }

    // All at once, so a Phi that feeds another is first set aside.
    void advancePhis(Id loop) {
        std::vector<Register> sources;
        std::vector<Register> spares;
        for (Id phi = loop + 1; code_[phi].op == Op::Phi; ++phi) {
            const Id next = code_[phi].args[1];
            Register source = registerOf(next);
            const Id origin = lifetimes_.all[lifetimes_.of[next]].first;
            if (origin > loop && origin < phi) {
                copy(spares.emplace_back(file_.take(false, false)), source);
                source = spares.back();
            }
            sources.push_back(source);
        }
        for (Id i = 0; i < std::ssize(sources); ++i) copy(registerOf(loop + 1 + i), sources[i]);
        for (const Register spare : spares) file_.release(spare);
    }

    const std::vector<Instruction>& code_;
    const Handlers& handlers_;
    Lifetimes lifetimes_;
    RegisterFile file_;
    std::vector<Register> registers_;  // For each lifetime.
    // For each instruction, a linked list of the lifetimes that end there.
    std::vector<int> firstToEnd_;
    std::vector<int> nextToEnd_;
    std::vector<size_t> skips_;
    std::vector<OpenLoop> loops_;
    Assembly assembly_;
};

}  // namespace

Assembly assemble(const Program& program, const Handlers& handlers) {
    return Assembler(program, handlers).run();
}

}  // namespace tessera::vm::interpreter
