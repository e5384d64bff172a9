#include "glsl/lowering/variables.h"

#include "glsl/bounds.h"
#include "shader_vm/memory.h"

namespace tessera::glsl {
namespace {

constexpr int kWordBytes = 4;
constexpr int kRowWords = 4;

// A chain of selects costs one instruction for each element, and a load from memory about this many.
constexpr int kMaxSelectedElements = 16;
// Counters usually become constants, and then neither is needed.
constexpr int kMaxCountedElements = 64;
constexpr int kMaxSelectedWords = 256;

bool belongsInLocals(const Variable& variable) {
    if (variable.indexing == Indexing::Constants) return false;
    const Type& type = variable.type;
    const int elements = type.isArray() ? type.length : type.words();
    return type.words() > kMaxSelectedWords ||
           elements > (variable.indexing == Indexing::Data ? kMaxSelectedElements : kMaxCountedElements);
}

// What the steps add to a position, times `scale`.
I32 runTimeOffset(const Place& place, int scale) {
    I32 offset = 0;
    for (const Place::Step& step : place.steps) offset = offset + step.index * (step.stride * scale);
    return offset;
}

// One of the offsets that the steps can come to, and the lanes in which they do.
struct Choice {
    Mask lanes;
    int offset;
};

std::vector<Choice> choicesOf(const Place& place) {
    std::vector<Choice> choices{{true, 0}};
    for (const Place::Step& step : place.steps) {
        std::vector<Choice> refined;
        for (const Choice& choice : choices) {
            for (int k = 0; k < step.count; ++k) {
                refined.push_back({choice.lanes & (step.index == k), choice.offset + k * step.stride});
            }
        }
        choices = std::move(refined);
    }
    return choices;
}

// Memory holds a bool as an integer.
template <typename Load>
AnyWord loadAs(BasicType basic, Load load) {
    if (basic == BasicType::Float) return {load(F32{}).id};
    const I32 word = load(I32{});
    return {basic == BasicType::Bool ? (word != 0).id : word.id};
}

Words loadUniforms(const Place& place) {
    const vm::Address uniforms{importValue<vm::Scalar>(shader::Input::Uniforms)};
    const int count = place.type.words();
    const I32 bytes = runTimeOffset(place, kWordBytes);
    return generate(count, [&](size_t i) {
        const BasicType basic = basicTypeOfWord(place.type, static_cast<int>(i));
        const int position = place.positionOf(i);
        if (isSampler(basic)) return AnyWord{(runTimeOffset(place, 1) + position).id};
        return loadAs(basic, [&]<typename T>(T) {
            if (place.steps.empty()) return vm::splat<T>(uniforms + position * kWordBytes);
            if (count == 1) return vm::gather<T>(uniforms + position * kWordBytes, bytes);
            const int column = (position - place.home.first) % kRowWords;
            return vm::gatherRow<T>(uniforms + (position - column) * kWordBytes, bytes)[column];
        });
    });
}

Words loadLocals(const Place& place) {
    const I32 offset = runTimeOffset(place, 1);
    return generate(place.type.words(), [&](size_t i) {
        return loadAs(basicTypeOfWord(place.type, static_cast<int>(i)),
                      [&]<typename T>(T) { return vm::loadLocal<T>(place.positionOf(i), offset); });
    });
}

void storeLocals(const Place& place, const Words& value, Mask lanes) {
    const I32 offset = runTimeOffset(place, 1);
    for (size_t i = 0; i < value.size(); ++i) {
        const int position = place.positionOf(i);
        switch (AnyWord{value[i]}.type()) {
            case vm::Type::F32: vm::storeLocal(position, offset, F32::fromId(value[i]), lanes); break;
            case vm::Type::I32: vm::storeLocal(position, offset, I32::fromId(value[i]), lanes); break;
            default: vm::storeLocal(position, offset, select(Mask::fromId(value[i]), 1, 0), lanes);
        }
    }
}

}  // namespace

void Place::selectMember(int offset, const Type& part) {
    home.first += offset;
    type = part;
}

void Place::selectComponents(const Swizzle& components, const Type& part) {
    Swizzle combined = components;
    for (int i = 0; i < components.count; ++i) {
        combined.components[i] = static_cast<uint8_t>(positionOf(components.components[i]) - home.first);
    }
    swizzle = combined;
    type = part;
}

void Place::selectIndex(I32 index, const Type& part) {
    int count = type.indexCount();
    index = clamp(index, 0, count - 1);
    if (swizzle.count > 0) {
        const auto chosen = std::span(swizzle.components).first(swizzle.count);
        I32 mapped = int{chosen[0]};
        for (int k = 1; k < count; ++k) mapped = select(index == k, int{chosen[k]}, mapped);
        index = mapped;
        count = *std::max_element(chosen.begin(), chosen.end()) + 1;
        swizzle = {};
    }
    if (const auto known = constantBits(index.id)) {
        home.first += *known * part.words();
    } else {
        steps.push_back({index, count, part.words()});
    }
    type = part;
}

VariableStore::Scope::~Scope() {
    store_.values_.resize(values_);
    while (store_.variables_.size() > variables_) store_.variables_.pop_back();
}

Home VariableStore::hold(const Words& value) {
    const Home home{Home::Kind::Values, static_cast<int>(values_.size())};
    values_.insert(values_.end(), value.begin(), value.end());
    return home;
}

void VariableStore::declare(const Variable& variable, const Words& initial) {
    if (belongsInLocals(variable)) {
        declareInLocals(variable, initial);
    } else if (variable.writes == 0) {
        homeOf(variable) = hold(initial);
    } else {
        homeOf(variable) = {Home::Kind::Variables, static_cast<int>(variables_.size())};
        for (vm::Id word : initial) variables_.push_back({vm::UntypedVariable(word)});
    }
    checkLimit(variable.location, variables_.size() + values_.size(), kMaxLiveWords,
               "components in all variables");
}

void VariableStore::declareInLocals(const Variable& variable, const Words& initial) {
    int& first = locals_[variable.number];
    if (first == kNoLocals) {
        first = vm::Builder::current().allocateLocals(variable.type.words());
        localWords_ += initial.size();
        checkLimit(variable.location, localWords_, kMaxLocalWords,
                   "components in arrays with computed indices");
    }
    homeOf(variable) = {Home::Kind::Locals, first};
    // In every lane, so that not even a derivative can see what the memory held before.
    storeLocals(placeOf(variable), initial, true);
}

vm::Id VariableStore::read(Home::Kind kind, int position) const {
    return kind == Home::Kind::Values ? values_[position] : variables_[position].variable.get();
}

Words VariableStore::load(const Place& place) {
    const Home::Kind kind = place.home.kind;
    if (kind == Home::Kind::Uniforms) return loadUniforms(place);
    if (kind != Home::Kind::Values) ++mutableLoads_;
    if (kind == Home::Kind::Locals) return loadLocals(place);

    Words value =
        generate(place.type.words(), [&](size_t i) { return AnyWord{read(kind, place.positionOf(i))}; });
    if (place.steps.empty()) return value;
    for (const Choice& choice : choicesOf(place)) {
        if (choice.offset == 0) continue;
        for (size_t i = 0; i < value.size(); ++i) {
            value[i] = selectWord(choice.lanes, read(kind, place.positionOf(i) + choice.offset), value[i]).id;
        }
    }
    return value;
}

void VariableStore::store(const Place& place, const Words& value) {
    if (place.home.kind == Home::Kind::Locals) return storeLocals(place, value, vm::activeLanes());
    if (place.home.kind == Home::Kind::Values) {
        for (size_t i = 0; i < value.size(); ++i) values_[place.positionOf(i)] = value[i];
        return;
    }
    for (const Choice& choice : choicesOf(place)) {
        for (size_t i = 0; i < value.size(); ++i) {
            Slot& slot = variables_[place.positionOf(i) + choice.offset];
            slot.variable.set(
                place.steps.empty() ? value[i] : selectWord(choice.lanes, value[i], slot.variable.get()).id);
            slot.isStored = true;
        }
    }
}

bool VariableStore::isStored(const Variable& variable, int word) const {
    const Home& home = homes_[variable.number];
    return home.kind == Home::Kind::Variables && variables_[home.first + word].isStored;
}

}  // namespace tessera::glsl
