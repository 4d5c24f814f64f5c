// The manual's C++ examples, and the headers that one without its own `main` may take for granted.
#pragma once

#include <array>
#include <cstdio>
#include <iostream>
#include <raypick/raypick.hpp>
#include <string_view>
#include <vector>

struct Example {
    std::string_view name;
    int (*run)(const raypick::Scene& scene, const raypick::Camera& camera);
};

extern const std::vector<Example> examples;
