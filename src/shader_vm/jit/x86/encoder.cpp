// Xbyak compiles only for x86.
#if defined(__x86_64__)

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>

#include "shader_vm/jit/x86/grid_encoder.h"
#include "shader_vm/jit/x86/target.h"

namespace tessera::vm::jit::x86 {
namespace {

using namespace Xbyak::util;  // The registers' names.
using Kind = jit::Operand::Kind;
using Role = jit::Operand::Role;

constexpr auto kNear = Xbyak::CodeGenerator::T_NEAR;

// A vector operand, in a register or in memory.
class Source {
public:
    explicit Source(const Vector& reg) : reg_(reg) {}
    explicit Source(const Xbyak::Address& address) : address_(address) {}

    operator const Xbyak::Operand&() const {
        return address_ ? static_cast<const Xbyak::Operand&>(*address_) : reg_;
    }

private:
    Vector reg_;
    std::optional<Xbyak::Address> address_;
};

// An instruction's operands, sorted by role.
struct Decoded {
    Opcode opcode{};
    int bytes = 0;
    int32_t imm = 0;
    const Operand* result = nullptr;
    std::array<const Operand*, 4> sources{};
    const Operand* writeMask = nullptr;
    const Operand* merge = nullptr;

    uint8_t imm8() const { return static_cast<uint8_t>(imm); }
    const Operand& operator[](int i) const { return *sources[i]; }
};

// The table of vpternlog after its inputs are reordered, so that input i is what was input order[i].
uint8_t reorderTruthTable(int table, const std::array<int, 3>& order) {
    int reordered = 0;
    for (int row = 0; row < 8; ++row) {
        int original = 0;
        for (int i = 0; i < 3; ++i) original |= (row >> (2 - i) & 1) << (2 - order[i]);
        reordered |= (table >> original & 1) << row;
    }
    return static_cast<uint8_t>(reordered);
}

class Encoder {
public:
    Encoder(const MachineProgram& program, const Allocation& allocation, std::span<uint8_t> buffer, Isa isa)
        : program_(program), allocation_(allocation), as_(buffer, isa), grids_(as_) {}

    // Constants come first, then the kernel, then its unlikely paths.
    MachineCode run(bool fetchesFromGrids) {
        for (uint32_t bits : program_.constants) as_.dd(bits);
        as_.align(64);
        if (fetchesFromGrids) grids_.emitConstants();
        as_.align(64);
        const size_t entry = as_.getSize();

        enter();
        for (size_t position = 0; position < program_.code.size(); ++position) encodeAt(position);
        leave();

        for (Branch& branch : branches_) {
            if (branch.skipMoves.empty()) continue;
            as_.L(branch.skipped);
            makeMoves(branch.skipMoves);
            as_.jmp(branch.target, kNear);
        }
        grids_.emitOutOfLine();
        return {{as_.getCode(), as_.getCurr()}, entry};
    }

private:
    struct Branch {
        Xbyak::Label target;   // The end of an If, or the top of a Loop.
        Xbyak::Label skipped;  // Where an If goes to skip its body.
        std::span<const Move> skipMoves;
    };

    bool mustPreserve(int reg) const { return (allocation_.usedRegisters[Bank::General] >> reg & 1) != 0; }

    void enter() {
        for (int byte : {0xf3, 0x0f, 0x1e, 0xfa}) as_.db(byte);  // endbr64, which this Xbyak lacks
        for (int reg = kFirstPreserved; reg < kGeneralRegisters; ++reg) {
            if (mustPreserve(reg)) as_.push(Assembler::general(reg));
        }
    }

    void leave() {
        as_.mov(eax, 1);
        const uint8_t* restore = as_.getCurr();
        for (int reg = kGeneralRegisters - 1; reg >= kFirstPreserved; --reg) {
            if (mustPreserve(reg)) as_.pop(Assembler::general(reg));
        }
        as_.vzeroupper();
        as_.ret();
        as_.L(aborted_);
        as_.xor_(eax, eax);
        as_.jmp(restore);
    }

    void move(const Move& step) {
        const auto slot = [&](Location at) { return ptr[as_.frame(allocation_.offsetOf(at))]; };
        const auto& [bank, to, from] = step;
        const auto transfer = [&](auto name, auto instruction) {
            if (!step.to.isRegister()) return instruction(slot(step.to), name(step.from.reg));
            if (!step.from.isRegister()) return instruction(name(step.to.reg), slot(step.from));
            instruction(name(step.to.reg), name(step.from.reg));
        };
        if (bank == Bank::Vector) {
            transfer([&](int reg) { return as_.vector(reg); },
                     [&](const auto& a, const auto& b) { as_.vmovaps(a, b); });
        } else if (bank == Bank::Mask) {
            transfer(Assembler::mask, [&](const auto& a, const auto& b) { as_.kmovw(a, b); });
        } else {
            transfer(Assembler::general, [&](const auto& a, const auto& b) { as_.mov(a, b); });
        }
    }

    void makeMoves(std::span<const Move> moves) {
        for (const Move& step : moves) move(step);
    }

    void encodeAt(size_t position) {
        const MachineInstruction& instruction = program_.code[position];
        const std::span<const Operand> operands = program_.operandsOf(instruction);
        const std::span<const Move> moves = allocation_.movesAt(position);
        switch (instruction.flow) {
            case Flow::Straight:
                makeMoves(moves);
                encodeStraight(instruction, operands);
                break;
            case Flow::If: as_.jz(openBranch().skipped, kNear); break;
            case Flow::EndIf: endIf(closeBranch(), moves); break;
            case Flow::Loop:
                makeMoves(moves);
                as_.L(openBranch().target);
                break;
            case Flow::Repeat: repeat(closeBranch(), moves); break;
        }
        for (const Operand& operand : operands) {
            if (operand.isResult() && operand.isRegister() &&
                allocation_.slots[operand.value] != Allocation::kNoSlot) {
                move({program_.banks[operand.value], {.slotOf = operand.value}, {operand.reg}});
            }
        }
    }

    Branch& openBranch() { return *open_.emplace_back(&branches_.emplace_back()); }

    Branch& closeBranch() {
        Branch& branch = *open_.back();
        open_.pop_back();
        return branch;
    }

    void endIf(Branch& branch, std::span<const Move> moves) {
        branch.skipMoves = moves;
        as_.L(moves.empty() ? branch.skipped : branch.target);
    }

    void repeat(Branch& branch, std::span<const Move> moves) {
        if (moves.empty()) {
            as_.jnz(branch.target);
            return;
        }
        Xbyak::Label finished;
        as_.jz(finished, kNear);
        makeMoves(moves);
        as_.jmp(branch.target);
        as_.L(finished);
    }

    Xbyak::Address addressOf(const Operand& operand, const Xbyak::AddressFrame& size) const {
        switch (operand.kind) {
            case Kind::Pool: return size[rip + (as_.getCode() + operand.offset)];
            case Kind::Slot: return size[as_.frame(allocation_.slots[operand.value])];
            default: return size[as_.placeOf(operand)];
        }
    }

    Source source(const Operand& operand, int bytes) const {
        if (operand.isRegister()) return Source(Assembler::vector(operand.reg, bytes));
        return Source(addressOf(operand, operand.broadcast ? ptr_b : ptr));
    }
    Source source(const Operand& operand) const { return source(operand, vectorBytes(as_.isa())); }
    Vector vector(const Operand& operand) const { return as_.vector(operand.reg); }
    static Xbyak::Opmask mask(const Operand& operand) { return Assembler::mask(operand.reg); }
    static Xbyak::Reg64 general(const Operand& operand) { return Assembler::general(operand.reg); }

    // The result's register, ready to be written under the instruction's mask if it has one.
    Vector destination(const Decoded& in) {
        const Vector to = vector(*in.result);
        if (!in.writeMask) return to;
        if (in.merge && in.merge->reg != in.result->reg) as_.vmovaps(to, vector(*in.merge));
        const bool zeroes = !in.merge && in.opcode != Opcode::Blend;
        return zeroes ? to | mask(*in.writeMask) | T_z : to | mask(*in.writeMask);
    }

    void encodeStraight(const MachineInstruction& instruction, std::span<const Operand> operands) {
        Decoded in{static_cast<Opcode>(instruction.opcode), instruction.bytes, instruction.imm};
        switch (in.opcode) {
            case Opcode::FetchGrid: return grids_.emitFetch(GridFetch::fromImmediate(in.imm), operands);
            case Opcode::Gather: return gather(operands);
            case Opcode::Enter:
                as_.mov(rax, rsi);
                as_.mov(general(operands[0]), rdi);
                return as_.mov(general(operands[1]), rax);
            default: break;
        }
        size_t count = 0;
        for (const Operand& operand : operands) {
            switch (operand.role) {
                case Role::Source: in.sources[count++] = &operand; break;
                case Role::Result: in.result = &operand; break;
                case Role::WriteMask: in.writeMask = &operand; break;
                case Role::Merge: in.merge = &operand; break;
            }
        }
        const unsigned traits = traitsOf(in.opcode);
        if ((traits & kMemoryAny) == kMemoryAny) return encodeThreeSources(in);
        if ((traits & kCommutes) == kCommutes && !in[0].isRegister()) std::swap(in.sources[0], in.sources[1]);
        if (traits & kNoResult) return encodeEffect(in);
        if (traits & kToGeneral) return encodeGeneral(in);
        if ((traits & kToMask) && as_.isWide()) return encodeMask(in);
        count >= 2 ? encodeBinary(in) : encodeUnary(in);
    }

    void encodeBinary(const Decoded& in) {
        const Vector to = destination(in);
        const Vector a = vector(in[0]);
        const Source b = in.opcode == Opcode::InsertQuad ? source(in[1], 16) : source(in[1]);
        switch (in.opcode) {
#define TESSERA_X86_ENCODE(name, mnemonic, traits) \
    case Opcode::name: return as_.mnemonic(to, a, b);
            TESSERA_X86_BINARY_OPCODES(TESSERA_X86_ENCODE)
#undef TESSERA_X86_ENCODE
            case Opcode::And: return as_.bitAnd(to, a, b);
            case Opcode::Or: return as_.bitOr(to, a, b);
            case Opcode::Xor: return as_.bitXor(to, a, b);
            case Opcode::NotAnd: return as_.isWide() ? as_.vpandnd(to, a, b) : as_.vpandn(to, a, b);
            case Opcode::Blend:
                return as_.isWide() ? as_.vblendmps(to, a, b) : as_.vblendvps(to, a, b, vector(in[2]));
            case Opcode::InsertQuad: return as_.insertQuad(to, a, b, in.imm);
            case Opcode::ShuffleTwo: return as_.vshufps(to, a, b, in.imm8());
            case Opcode::ShuffleBytes: return as_.vpshufb(to, a, b);
            case Opcode::UnpackLow: return as_.vunpcklps(to, a, b);
            case Opcode::UnpackHigh: return as_.vunpckhps(to, a, b);
            case Opcode::CompareFloat: return as_.vcmpps(to, a, b, in.imm8());
            case Opcode::Equal: return as_.vpcmpeqd(to, a, b);
            case Opcode::Greater: return as_.vpcmpgtd(to, a, b);
            default: break;
        }
    }

    void encodeUnary(const Decoded& in) {
        const Vector to = destination(in);
        const Vector low = Assembler::lowQuad(to);
        if (in.opcode == Opcode::Zero) return as_.vxorps(low, low, low);
        if (in.opcode == Opcode::Load && in[0].broadcast) return as_.vbroadcastss(to, addressOf(in[0], ptr));
        const Source a = source(in[0]);
        switch (in.opcode) {
            case Opcode::Load: return as_.vmovups(Assembler::vector(in.result->reg, in.bytes), a);
            case Opcode::Copy: return as_.vmovups(to, a);
            case Opcode::BroadcastByte: return as_.vpbroadcastb(to, a);
            case Opcode::ExtractQuad: return as_.extractQuad(low, vector(in[0]), in.imm);
            case Opcode::ShuffleQuad: return as_.vpermilps(to, a, in.imm8());
            case Opcode::FSqrt: return as_.vsqrtps(to, a);
            case Opcode::Round:
                return as_.isWide() ? as_.vrndscaleps(to, a, in.imm8()) : as_.vroundps(to, a, in.imm8());
            case Opcode::Truncate: return as_.vcvttps2dq(to, a);
            case Opcode::RoundToInt: return as_.vcvtps2dq(to, a);
            case Opcode::ToFloat: return as_.vcvtdq2ps(to, a);
            case Opcode::ShlBy: return as_.vpslld(to, a, in.imm8());
            case Opcode::ShrBy: return as_.vpsrld(to, a, in.imm8());
            case Opcode::SarBy: return as_.vpsrad(to, a, in.imm8());
            case Opcode::Shl16By: return as_.vpsllw(to, a, in.imm8());
            case Opcode::Shr16By: return as_.vpsrlw(to, a, in.imm8());
            default: break;
        }
    }

    // These overwrite their first operand and may read only their last from memory, so sources are reordered.
    void encodeThreeSources(const Decoded& in) {
        std::array order{0, 1, 2};
        const auto moveTo = [&](int place, auto matches) {
            const auto found =
                std::find_if(order.begin(), order.end(), [&](int i) { return matches(in[i]); });
            if (found != order.end()) std::swap(order[place], *found);
        };
        moveTo(2, [](const Operand& operand) { return !operand.isRegister(); });
        const int kept = (in.merge ? in.merge : in.result)->reg;
        moveTo(0, [&](const Operand& operand) { return operand.isRegister() && operand.reg == kept; });
        if (!in.merge && in[order[0]].reg != kept) as_.vmovaps(vector(*in.result), vector(in[order[0]]));

        const Vector to = destination(in);
        const Vector middle = vector(in[order[1]]);
        const Source last = source(in[order[2]]);
        // The three forms of a fused multiply-add differ in which operand is the addend.
        using Form =
            void (Xbyak::CodeGenerator::*)(const Xbyak::Xmm&, const Xbyak::Xmm&, const Xbyak::Operand&);
        const auto fused = [&](Form addsFirst, Form addsMiddle, Form addsLast) {
            (as_.*(order[0] == 2 ? addsFirst : order[1] == 2 ? addsMiddle : addsLast))(to, middle, last);
        };
        switch (in.opcode) {
            case Opcode::FMulAdd:
                return fused(&Assembler::vfmadd231ps, &Assembler::vfmadd132ps, &Assembler::vfmadd213ps);
            case Opcode::FMulSub:
                return fused(&Assembler::vfmsub231ps, &Assembler::vfmsub132ps, &Assembler::vfmsub213ps);
            case Opcode::FNegMulAdd:
                return fused(&Assembler::vfnmadd231ps, &Assembler::vfnmadd132ps, &Assembler::vfnmadd213ps);
            default: return as_.vpternlogd(to, middle, last, reorderTruthTable(in.imm, order));
        }
    }

    void encodeMask(const Decoded& in) {
        const Xbyak::Opmask to = in.writeMask ? mask(*in.result) | mask(*in.writeMask) : mask(*in.result);
        switch (in.opcode) {
            case Opcode::CompareFloat: return as_.vcmpps(to, vector(in[0]), source(in[1]), in.imm8());
            case Opcode::CompareSigned: return as_.vpcmpd(to, vector(in[0]), source(in[1]), in.imm8());
            case Opcode::CompareUnsigned: return as_.vpcmpud(to, vector(in[0]), source(in[1]), in.imm8());
            case Opcode::MaskConstant: return in.imm != 0 ? as_.kxnorw(to, k0, k0) : as_.kxorw(to, k0, k0);
            case Opcode::MaskNot: return as_.knotw(to, mask(in[0]));
            case Opcode::MaskAnd: return as_.kandw(to, mask(in[0]), mask(in[1]));
            case Opcode::MaskOr: return as_.korw(to, mask(in[0]), mask(in[1]));
            case Opcode::MaskXor: return as_.kxorw(to, mask(in[0]), mask(in[1]));
            case Opcode::MaskNotAnd: return as_.kandnw(to, mask(in[0]), mask(in[1]));
            case Opcode::MaskShr: return as_.kshiftrw(to, mask(in[0]), in.imm8());
            case Opcode::LoadMask: return as_.kmovw(to, addressOf(in[0], ptr));
            default: break;
        }
    }

    void encodeGeneral(const Decoded& in) {
        const Xbyak::Reg64 to = general(*in.result);
        switch (in.opcode) {
            case Opcode::Immediate: return as_.mov(to, static_cast<uint64_t>(int64_t{in.imm}));
            case Opcode::Lea: return as_.lea(to, addressOf(in[0], ptr));
            case Opcode::MulGeneral: return as_.imul(to, general(in[0]), in.imm);
            case Opcode::MaskBits: return as_.vmovmskps(to.cvt32(), vector(in[0]));
            case Opcode::LoadGeneral:
                if (in.bytes >= 4) return as_.mov(to.changeBit(8 * in.bytes), addressOf(in[0], ptr));
                return as_.movzx(to.cvt32(), addressOf(in[0], in.bytes == 1 ? byte : word));
            default: break;
        }
        if (in[0].reg != in.result->reg) as_.mov(to, general(in[0]));
        switch (in.opcode) {
            case Opcode::AndGeneral: return as_.and_(to, static_cast<uint32_t>(in.imm));
            case Opcode::ShlGeneral: return as_.shl(to, in.imm);
            default: return as_.shr(to, in.imm);
        }
    }

    void encodeEffect(const Decoded& in) {
        switch (in.opcode) {
            case Opcode::Store: {
                const Xbyak::Address at = addressOf(in[0], ptr);
                return as_.vmovups(in.writeMask ? at | mask(*in.writeMask) : at,
                                   Assembler::vector(in[1].reg, in.bytes));
            }
            case Opcode::StoreQuad:
                if (in.imm == 0) return as_.vmovups(addressOf(in[0], ptr), Assembler::lowQuad(vector(in[1])));
                return as_.extractQuad(addressOf(in[0], ptr), vector(in[1]), in.imm);
            case Opcode::StoreMask: return as_.kmovw(addressOf(in[0], ptr), mask(in[1]));
            case Opcode::StoreGeneral:
                return as_.mov(addressOf(in[0], ptr), general(in[1]).changeBit(8 * in.bytes));
            case Opcode::Scatter: return scatter(in);
            case Opcode::TestMasks:
                return as_.isWide() ? as_.kortestw(mask(in[0]), mask(in[1]))
                                    : as_.vtestps(vector(in[0]), vector(in[0]));
            case Opcode::TestGeneral: return as_.test(general(in[0]), general(in[0]));
            case Opcode::Abort: return as_.jnz(aborted_, kNear);
            default: break;
        }
    }

    void gather(std::span<const Operand> operands) {
        const Vector to = vector(operands[0]);
        const Xbyak::Address from = ptr[as_.placeOf(operands[2]) + vector(operands[3])];
        as_.bitXor(to, to, to);  // Or the gather would wait for the register's last value.
        if (as_.isWide()) {
            as_.kxnorw(mask(operands[1]), k0, k0);
            as_.vpgatherdd(to | mask(operands[1]), from);
        } else {
            const Vector all = vector(operands[1]);
            as_.vpcmpeqd(all, all, all);
            as_.vpgatherdd(to, from, all);
        }
    }

    // A scatter clears its mask as it goes.
    void scatter(const Decoded& in) {
        as_.kmovw(k0, mask(in[3]));
        as_.vpscatterdd(ptr[as_.placeOf(in[0]) + vector(in[1])] | mask(in[3]), vector(in[2]));
        as_.kmovw(mask(in[3]), k0);
    }

    const MachineProgram& program_;
    const Allocation& allocation_;
    Assembler as_;
    GridEncoder grids_;
    std::deque<Branch> branches_;
    std::vector<Branch*> open_;
    Xbyak::Label aborted_;
};

}  // namespace

MachineCode encode(const MachineProgram& program, const Allocation& allocation, Isa isa) {
    const size_t fetches = std::count_if(
        program.code.begin(), program.code.end(),
        [](const auto& instruction) { return static_cast<Opcode>(instruction.opcode) == Opcode::FetchGrid; });
    // Apart from fetches, no instruction, move or operand accounts for more than one x86 instruction.
    constexpr size_t kLongestInstruction = 15;
    constexpr size_t kAlignment = 64;
    constexpr size_t kEntryAndExit = 256;
    size_t capacity =
        kLongestInstruction * (program.code.size() + allocation.moves.size() + program.operands.size());
    capacity += program.constants.size() * sizeof(uint32_t) + kEntryAndExit;
    capacity += fetches * GridEncoder::kMaxBytesPerFetch + GridEncoder::kMaxSharedBytes;

    size_t space = capacity + kAlignment;
    const auto storage = std::make_unique_for_overwrite<uint8_t[]>(space);
    void* start = storage.get();
    std::align(kAlignment, capacity, start, space);
    return Encoder(program, allocation, {static_cast<uint8_t*>(start), capacity}, isa).run(fetches > 0);
}

}  // namespace tessera::vm::jit::x86

#endif
