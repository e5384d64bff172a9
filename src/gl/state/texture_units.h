#pragma once

#include "gl/limits.h"
#include "gl/objects/texture.h"

namespace tessera::gl {

// The textures that a context has bound. Every binding has one: name 0 is the context's own default.
class TextureUnits {
public:
    TextureUnits() {
        for (const auto& [token, target] : kTextureTargets) {
            defaults_[indexOf(target)] = std::make_shared<Texture>(0, target);
        }
        units_.fill(defaults_);
    }

    int active() const { return active_; }
    void setActive(int unit) { active_ = unit; }

    Texture& at(int unit, TextureTarget target) const { return *units_[unit][indexOf(target)]; }
    const std::shared_ptr<Texture>& bound(TextureTarget target) const {
        return units_[active_][indexOf(target)];
    }

    void bind(const std::shared_ptr<Texture>& texture) {
        units_[active_][indexOf(texture->target())] = texture;
    }
    void bindDefault(TextureTarget target) { bind(defaults_[indexOf(target)]); }

    void unbindEverywhere(const Texture& texture) {
        const size_t target = indexOf(texture.target());
        for (Unit& unit : units_) {
            if (unit[target].get() == &texture) unit[target] = defaults_[target];
        }
    }

private:
    using Unit = std::array<std::shared_ptr<Texture>, kTextureTargetCount>;

    static size_t indexOf(TextureTarget target) { return static_cast<size_t>(target); }

    Unit defaults_;
    std::array<Unit, kTextureUnits> units_;
    int active_ = 0;
};

}  // namespace tessera::gl
