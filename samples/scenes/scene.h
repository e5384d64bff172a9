// What a sample shows, apart from any window, so that tests can draw it too.
#pragma once

#include <string>

#include "toolkit/program.h"

namespace samples {

using namespace toolkit;

// Made and used with one context current, of which it is the only user.
class Scene {
public:
    virtual ~Scene() = default;

    // One line for each key.
    virtual const char* help() const = 0;
    // The state that the keys change.
    virtual std::string status() const = 0;
    virtual void press(char key) = 0;

    // Fills the viewport, whose width is `aspect` times its height.
    virtual void draw(float seconds, float aspect) = 0;
};

inline void setEnabled(GLenum capability, bool enabled) { (enabled ? glEnable : glDisable)(capability); }

inline std::string onOff(bool on) { return on ? "on" : "off"; }

}  // namespace samples
