#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bodies/body.h"
#include "document/table_text.h"

namespace choron {

/// A scene file, table by table, and the saved bodies that it names. It is a value, and cheap to
/// copy.
class SceneText {
public:
    struct Entry {
        TableText table;
        BodyId id = -1;  ///< of a [[body]]. They ascend, and outlast the removal of others.
        std::shared_ptr<const Body> saved;  ///< in place of what its shape's file holds

        bool operator==(const Entry&) const = default;
    };

    /// Throws unless the text is TOML. Its paths are relative to `file`.
    SceneText(std::string_view text, std::string file);

    /// As it is to be read, or written.
    std::string text() const;
    const std::string& file() const { return file_; }

    /// One of which there is at most one, such as "world". It is added if it is absent.
    TableText& table(std::string_view name);

    /// Those of a list, such as "joint". They last until one is added or removed.
    std::vector<Entry*> list(std::string_view name);

    /// Throws if it is gone.
    Entry& body(BodyId id);
    BodyId next_body_id() const { return next_body_id_; }

    /// Gives the bodies these ids, which must ascend.
    void renumber(const std::vector<Body>& bodies, BodyId next_id);

    /// At the end of a list. `lines` are its keys.
    Entry& append(std::string_view name, std::string_view lines);

    /// Their comments stay.
    void remove(const std::vector<Entry*>& entries);

    /// Rewrites the paths of mesh and material files for a scene file in another place.
    void move_to(const std::filesystem::path& file);

    bool operator==(const SceneText& other) const { return entries_ == other.entries_; }

private:
    /// Tables that the root has in braces or with dots. They are edited under headers like the
    /// rest, and written as they were typed unless they have changed.
    struct Folded {
        std::string name;
        std::vector<TableText> tables;
    };

    Entry& insert(TableText table);
    void unfold_from_root(const std::string& name, bool is_list);

    std::string file_;
    std::vector<Entry> entries_;  ///< the root table is the first
    std::vector<Folded> folded_;
    BodyId next_body_id_ = 0;
    bool has_byte_order_mark_ = false;
    bool has_crlf_ = false;
};

}  // namespace choron
