#pragma once

#include <memory>

#include "scenes/scene.h"

namespace samples {

// Shows a scene in an SDL2 window until the user quits, and returns the exit status.
int showInWindow(const std::string& name, std::unique_ptr<Scene> (*makeScene)());

template <typename SceneType>
int showInWindow(const std::string& name) {
    return showInWindow(name, []() -> std::unique_ptr<Scene> { return std::make_unique<SceneType>(); });
}

}  // namespace samples
