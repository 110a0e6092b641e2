#pragma once

#include <glad/gl.h>

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "math/types.h"

namespace choron {

/// A file of shaders/, with what it includes. Those that the web page shares are also GLSL ES 3.00,
/// and give their samplers' units through the macro BINDING.
std::string shader_source(std::string_view file);

/// A shader program made of files from shaders/, whose endings tell their stages. A file may
/// `#include "another"`. Setting a uniform that the program does not use does nothing.
class Program {
public:
    explicit Program(std::initializer_list<std::string_view> files, std::string_view defines = "");
    ~Program() { glDeleteProgram(name_); }
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    void use() const { glUseProgram(name_); }

    void set(const char* uniform, int value) const;
    void set(const char* uniform, std::span<const int> values) const;
    void set(const char* uniform, double value) const;
    void set(const char* uniform, const Vec3& value) const;
    void set(const char* uniform, const Vec4& value) const;
    void set(const char* uniform, const Mat4& value) const;

private:
    GLint location(const char* uniform) const { return glGetUniformLocation(name_, uniform); }

    GLuint name_;
};

}  // namespace choron
