#include "gl/program.h"

#include <fmt/core.h>

#include <array>
#include <string>

#include "base/embedded.h"
#include "base/error.h"

namespace choron {

std::span<const EmbeddedFile> shader_files();

namespace {

GLenum stage_of(std::string_view file) {
    if (file.ends_with(".vert")) return GL_VERTEX_SHADER;
    if (file.ends_with(".tesc")) return GL_TESS_CONTROL_SHADER;
    if (file.ends_with(".tese")) return GL_TESS_EVALUATION_SHADER;
    return file.ends_with(".frag") ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER;
}

}  // namespace

std::string shader_source(std::string_view file) {
    constexpr std::string_view kInclude = "#include \"";
    const auto bytes = find_embedded(shader_files(), file);
    if (!bytes) throw Error({std::string(file)}, "there is no such shader");

    std::string text(*bytes);
    for (std::size_t start = 0; (start = text.find(kInclude)) != std::string::npos;) {
        const std::size_t name = start + kInclude.size();
        const std::size_t end = text.find('"', name);
        text.replace(start, end + 1 - start, shader_source(text.substr(name, end - name)));
    }
    return text;
}

Program::Program(std::initializer_list<std::string_view> files, std::string_view defines)
    : name_(glCreateProgram()) {
    std::array<char, 4096> log{};
    GLint succeeded = GL_FALSE;
    const auto fail = [&](std::string_view file) {
        glDeleteProgram(name_);
        return Error({std::string(file)}, fmt::format("the driver refused it: {}", log.data()));
    };

    for (const std::string_view file : files) {
        const std::string text =
            fmt::format("#version 430 core\n#define BINDING(unit) layout(binding = unit)\n{}\n{}",
                        defines, shader_source(file));
        const char* pointer = text.c_str();
        const GLuint shader = glCreateShader(stage_of(file));
        glShaderSource(shader, 1, &pointer, nullptr);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        glAttachShader(name_, shader);
        glDeleteShader(shader);
        if (succeeded == GL_FALSE) throw fail(file);
    }
    glLinkProgram(name_);
    glGetProgramiv(name_, GL_LINK_STATUS, &succeeded);
    glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
    if (succeeded == GL_FALSE) throw fail(*files.begin());
}

void Program::set(const char* uniform, int value) const {
    glProgramUniform1i(name_, location(uniform), value);
}

void Program::set(const char* uniform, std::span<const int> values) const {
    glProgramUniform1iv(name_, location(uniform), static_cast<GLsizei>(values.size()),
                        values.data());
}

void Program::set(const char* uniform, double value) const {
    glProgramUniform1f(name_, location(uniform), static_cast<float>(value));
}

void Program::set(const char* uniform, const Vec3& value) const {
    glProgramUniform3fv(name_, location(uniform), 1, value.cast<float>().eval().data());
}

void Program::set(const char* uniform, const Vec4& value) const {
    glProgramUniform4fv(name_, location(uniform), 1, value.cast<float>().eval().data());
}

void Program::set(const char* uniform, const Mat4& value) const {
    glProgramUniformMatrix4fv(name_, location(uniform), 1, GL_FALSE,
                              value.cast<float>().eval().data());
}

}  // namespace choron
