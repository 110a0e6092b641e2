#pragma once

#include <glad/gl.h>

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

namespace choron {

/// Call it after asking the driver for storage. Throws if the driver had none to give.
void check_allocation(std::string_view what, std::size_t bytes);

/// Owns one OpenGL name. The arguments are glad's pointers to the functions that make and free it.
template <auto& Generate, auto& Delete>
class GlObject {
public:
    GlObject() { Generate(1, &name_); }
    GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~GlObject() { Delete(1, &name_); }

    GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
};

using Texture = GlObject<glGenTextures, glDeleteTextures>;
using Query = GlObject<glGenQueries, glDeleteQueries>;
using Sampler = GlObject<glGenSamplers, glDeleteSamplers>;
using Renderbuffer = GlObject<glGenRenderbuffers, glDeleteRenderbuffers>;
using Framebuffer = GlObject<glGenFramebuffers, glDeleteFramebuffers>;
using VertexArray = GlObject<glGenVertexArrays, glDeleteVertexArrays>;

class Buffer : public GlObject<glGenBuffers, glDeleteBuffers> {
public:
    /// Makes room for this many bytes, and copies them in unless `data` is null.
    void allocate(std::size_t bytes, const void* data = nullptr) const {
        glBindBuffer(GL_SHADER_STORAGE_BUFFER, name());
        glBufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(bytes), data,
                     GL_DYNAMIC_DRAW);
        check_allocation("a buffer", bytes);
    }

    template <class Array>
    void fill(const Array& array) const {
        allocate(array.size() * sizeof(*array.data()), array.data());
    }

    /// Replaces what it holds from `offset` bytes on.
    template <class Array>
    void write(std::size_t offset, const Array& array) const {
        glBindBuffer(GL_SHADER_STORAGE_BUFFER, name());
        glBufferSubData(GL_SHADER_STORAGE_BUFFER, static_cast<GLintptr>(offset),
                        array.size() * sizeof(*array.data()), array.data());
    }

    template <class T>
    void read(std::span<T> into, std::size_t first = 0) const {
        glBindBuffer(GL_SHADER_STORAGE_BUFFER, name());
        glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, first * sizeof(T), into.size_bytes(),
                           into.data());
    }

    void copy_to(const Buffer& other, std::size_t from, std::size_t to, std::size_t bytes) const {
        glBindBuffer(GL_COPY_READ_BUFFER, name());
        glBindBuffer(GL_COPY_WRITE_BUFFER, other.name());
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(from),
                            static_cast<GLintptr>(to), static_cast<GLsizeiptr>(bytes));
    }

    void bind_storage(GLuint binding) const {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, name());
    }
};

}  // namespace choron
