#include "app/messages.h"

#include <utility>

#include "base/error.h"

namespace choron {

void Messages::announce(std::string words) {
    news_ = std::move(words);
    news_seconds_ = 4.0 + 0.06 * static_cast<double>(news_.size());
}

void Messages::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& exception) {
        complain(describe(exception));
    }
}

void Messages::answer(std::optional<std::size_t> choice) {
    const std::optional<Question> asked = std::exchange(question_, std::nullopt);
    if (asked && choice) attempt(asked->answers.at(*choice).action);
}

}  // namespace choron
