#include "shader_vm/interpreter/assembler.h"

#include <algorithm>
#include <utility>

#include "shader_vm/interpreter/chains.h"
#include "shader_vm/interpreter/lifetimes.h"

namespace tessera::vm::interpreter {
namespace {

struct Register {
    uint32_t offset = 0;  // No register has offset zero, where the RunState is.
    uint8_t stride = 0;

    bool operator==(const Register&) const = default;
};

// Unless the compiler turns it into a jump, a handler's call to the next takes stack. A kJump gives it back.
#ifdef __OPTIMIZE__
constexpr size_t kMaxStepsWithoutJump = 48;
#else
constexpr size_t kMaxStepsWithoutJump = 2;
#endif

// Hands out the most recently freed register first, as it is the likeliest to be in the cache.
class RegisterFile {
public:
    RegisterFile(int localWords, size_t batchItems)
        : size_(sizeof(RunState) + localWords * kLocalWordBytes), batchItems_(batchItems) {}

    size_t size() const { return size_; }

    // Scalars are computed before all else, so each keeps its register. It holds a whole batch in any case.
    Register takeScalar(bool isInvariant) {
        static_assert(sizeof(ScalarBatch) <= kItemBytes);
        return {grow(kItemBytes), static_cast<uint8_t>(isInvariant ? 0 : sizeof(uint64_t))};
    }

    Register take(bool isInvariant) {
        if (isInvariant) return {grow(kItemBytes), 0};
        if (unused_.empty()) return {grow(batchItems_ * kItemBytes), kItemBytes};
        const uint32_t offset = unused_.back();
        unused_.pop_back();
        return {offset, kItemBytes};
    }

    void release(Register reg) {
        if (reg.stride == kItemBytes) unused_.push_back(reg.offset);
    }

private:
    uint32_t grow(size_t bytes) {
        size_ += bytes;
        return static_cast<uint32_t>(size_ - bytes);
    }

    size_t size_;
    size_t batchItems_;
    std::vector<uint32_t> unused_;
};

// Writes a list of steps, and passes results through the accumulator where it can.
class StepWriter {
public:
    StepWriter(const Machine& machine, std::vector<Step>& steps) : machine_(machine), steps_(steps) {}

    // Whether the next step, an `op`, can take `reg` from the accumulator.
    bool accumulates(Register reg, Op op) const {
        return reg == accumulator_ && machine_[op].handlers.size() > 1;
    }
    // Says that the accumulator's value has no use but the next step.
    void dropLastResult() { steps_[lastStep_].offsets[0] = 0; }

    void append(Op op, std::span<const Register> operands, int32_t imm = 0, int32_t imm2 = 0) {
        std::array<Register, 2 * Step::kOperands> all{};
        std::copy(operands.begin(), operands.end(), all.begin());
        Handler handler = choose(op, {all.data(), operands.size()});
        if (handler == nullptr) {
            std::swap(all[1], all[2]);
            handler = choose(op, {all.data(), operands.size()});
        }

        lastStep_ = steps_.size();
        for (int part = 0; part < lengthOf(op); ++part) {
            Step& step = steps_.emplace_back(part == 0 ? Step{handler, imm} : Step{nullptr, imm2});
            for (int i = 0; i < Step::kOperands; ++i) {
                step.offsets[i] = all[part * Step::kOperands + i].offset;
                step.strides[i] = all[part * Step::kOperands + i].stride;
            }
        }
        accumulator_ = machine_[op].fillsAccumulator && all[0].stride != 0 ? all[0] : Register{};
        if (++stepsSinceJump_ == kMaxStepsWithoutJump) {
            stepsSinceJump_ = 0;
            append(kJump, {}, 1);
        }
    }

    // The place of the next step, for a jump to land on.
    int32_t label() {
        accumulator_ = {};
        return static_cast<int32_t>(steps_.size());
    }

    void jumpBackTo(int32_t target) { append(kJump, {}, target - label()); }
    void landJumpFrom(int32_t jump) { steps_[jump].imm = label() - jump; }

private:
    Handler choose(Op op, std::span<const Register> operands) const {
        const std::span<const Handler> handlers = machine_[op].handlers;
        if (handlers.size() == 1) return handlers[0];
        size_t variant = 0;
        for (size_t i = operands.size() - 1; i > 0; --i) {
            const Source source = operands[i] == accumulator_ ? Source::Accumulator
                                  : operands[i].stride != 0   ? Source::Varying
                                                              : Source::Invariant;
            variant = variant * kSourceCount + static_cast<size_t>(source);
        }
        return handlers[variant];
    }

    const Machine& machine_;
    std::vector<Step>& steps_;
    Register accumulator_;  // The register whose value it holds, if any.
    size_t lastStep_ = 0;
    size_t stepsSinceJump_ = 0;
};

class Assembler {
public:
    Assembler(const Program& program, const Machine& machine)
        : code_(program.code),
          lifetimes_(program),
          file_(program.localWords, machine.batchItems),
          registers_(lifetimes_.all.size()),
          firstToEnd_(code_.size(), -1),
          nextToEnd_(registers_.size(), -1),
          prologue_(machine, assembly_.prologue.steps),
          body_(machine, assembly_.body.steps) {
        assembly_.body.steps.reserve(code_.size());
    }

    Assembly run() {
        for (Id id = 0; id < std::ssize(code_); ++id) {
            translate(id);
            releaseEnding(id);
        }
        prologue_.append(kStop, {});
        body_.append(kStop, {});
        assembly_.registerBytes = file_.size();
        return std::move(assembly_);
    }

private:
    struct OpenLoop {
        Id start;
        int32_t head;
    };

    Register registerOf(Id id) const { return registers_[lifetimes_.of[id]]; }

    // Gives a lifetime its register, unless it has one from a Phi.
    Register begin(int index) {
        const Lifetime& lifetime = lifetimes_.all[index];
        if (registers_[index].offset == 0) {
            registers_[index] = file_.take(lifetime.isInvariant);
            nextToEnd_[index] = std::exchange(firstToEnd_[lifetime.last], index);
        }
        return registers_[index];
    }

    void releaseEnding(Id id) {
        for (int index = std::exchange(firstToEnd_[id], -1); index >= 0; index = nextToEnd_[index]) {
            file_.release(registers_[index]);
        }
    }

    void translate(Id id) {
        const Instruction& instruction = code_[id];
        switch (instruction.op) {
            case Op::Bitcast:
            case Op::Result: break;
            case Op::If: beginSkip(instruction.args[0]); break;
            case Op::EndIf: endSkip(); break;
            case Op::Loop: loops_.push_back({id, body_.label()}); break;
            case Op::Phi:
                releaseEnding(id);
                copy(begin(lifetimes_.of[id]), registerOf(instruction.args[0]));
                loops_.back().head = body_.label();
                break;
            case Op::Repeat: repeat(instruction.args[0]); break;
            default: instruction.type == Type::Scalar ? computeScalar(id) : compute(id); break;
        }
    }

    void computeScalar(Id id) {
        const Instruction& instruction = code_[id];
        const bool isInvariant = lifetimes_.all[lifetimes_.of[id]].isInvariant;
        const Register result = registers_[lifetimes_.of[id]] = file_.takeScalar(isInvariant);
        ScalarStep step{instruction.op, instruction.imm, instruction.imm2, result.offset};
        for (int i = 0; i < instruction.argCount; ++i)
            step.arguments[i] = registerOf(instruction.args[i]).offset;
        (isInvariant ? assembly_.prologue : assembly_.body).scalars.push_back(step);
    }

    void compute(Id id) {
        const Instruction& instruction = code_[id];
        const int results = resultCount(instruction);
        if (results == 1) releaseEnding(id);

        std::array<Register, 10> operands;
        size_t count = 0;
        for (int i = 0; i < results; ++i) operands[count++] = begin(lifetimes_.of[id] + i);
        for (const Id argument : instruction.arguments()) {
            operands[count++] = registerOf(argument);
            const bool endsHere = lifetimes_.all[lifetimes_.of[argument]].last == id;
            if (endsHere && body_.accumulates(registerOf(argument), instruction.op)) body_.dropLastResult();
        }
        StepWriter& writer = results > 0 && operands[0].stride == 0 ? prologue_ : body_;
        writer.append(instruction.op, {operands.data(), count}, instruction.imm, instruction.imm2);
    }

    void copy(Register to, Register from) {
        if (to != from) body_.append(kCopy, std::array{to, from});
    }

    void beginSkip(Id mask) {
        skips_.push_back(body_.label());
        body_.append(kJumpIfEmpty, std::array{registerOf(mask)});
    }

    void endSkip() {
        body_.landJumpFrom(skips_.back());
        skips_.pop_back();
    }

    // The Phis change only if there is another round: the last round's stay visible after the loop.
    void repeat(Id mask) {
        const OpenLoop loop = loops_.back();
        loops_.pop_back();
        beginSkip(mask);
        advancePhis(loop.start);
        body_.jumpBackTo(loop.head);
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
                copy(spares.emplace_back(file_.take(false)), source);
                source = spares.back();
            }
            sources.push_back(source);
        }
        for (Id i = 0; i < std::ssize(sources); ++i) copy(registerOf(loop + 1 + i), sources[i]);
        for (const Register spare : spares) file_.release(spare);
    }

    const std::vector<Instruction>& code_;
    Lifetimes lifetimes_;
    RegisterFile file_;
    std::vector<Register> registers_;  // For each lifetime.
    // For each instruction, a linked list of the lifetimes that end there.
    std::vector<int> firstToEnd_;
    std::vector<int> nextToEnd_;
    std::vector<int32_t> skips_;
    std::vector<OpenLoop> loops_;
    Assembly assembly_;
    StepWriter prologue_;
    StepWriter body_;
};

}  // namespace

Assembly assemble(const Program& program, const Machine& machine) {
    return Assembler(chainSingleUses(program), machine).run();
}

}  // namespace tessera::vm::interpreter
