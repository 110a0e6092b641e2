#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace choron {

/// Something that is done only if the person agrees. They can always cancel.
struct Question {
    struct Answer {
        std::string label;
        std::function<void()> action;
    };

    std::string text;
    std::vector<Answer> answers;  ///< Enter gives the first
    std::string refusal = "Cancel";
};

/// What the window has to tell or to ask.
class Messages {
public:
    /// Shows good news for a few seconds.
    void announce(std::string words);
    std::string_view news() const { return news_seconds_ > 0.0 ? news_ : std::string_view(); }
    void update(double seconds) { news_seconds_ -= seconds; }

    /// The last thing that went wrong shows until it is dismissed.
    void complain(std::string words) { problem_ = std::move(words); }
    const std::string& problem() const { return problem_; }
    void dismiss() { problem_.clear(); }

    /// Does it, and complains of any failure.
    void attempt(const std::function<void()>& action);

    void ask(Question question) { question_ = std::move(question); }
    const std::optional<Question>& question() const { return question_; }

    /// Ends the question, with one of its answers or with none.
    void answer(std::optional<std::size_t> choice);

private:
    std::string news_;
    double news_seconds_ = 0.0;
    std::string problem_;
    std::optional<Question> question_;
};

}  // namespace choron
