// Systems that are not the one on which Choron was written.

#include <cctype>
#include <clocale>
#include <cstdlib>

#include "base/files.h"
#include "base/text.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

TEST(Locale, InTurkishCapitalIIsStillTheCapitalOfI) {
    const Scratch scratch;
    ASSERT_EQ(scratch.shell("localedef -i tr_TR -f ISO-8859-9 ./tr").status, 0);
    setenv("LOCPATH", (scratch / "").c_str(), 1);
    ASSERT_NE(std::setlocale(LC_CTYPE, "tr"), nullptr);
    unsetenv("LOCPATH");
    const volatile int capital = 'I';
    EXPECT_NE(std::tolower(capital), 'i');

    EXPECT_EQ(ending_of("FILM.GIF"), ".gif");
    EXPECT_EQ(lowercase("RIGID Ç"), "rigid Ç");
    EXPECT_EQ(uppercase('i'), 'I');
    EXPECT_FALSE(is_letter('\xC7'));
    std::setlocale(LC_CTYPE, "C");
}

/// Installs the program's packages on a system that has none, with an apt-get that only talks.
Outcome set_up_on(std::string_view os_release) {
    const Scratch scratch;
    scratch.write("os-release", os_release);
    return scratch.shell(fmt::format(R"(bash -ec '
        source "$0"
        os_release=./os-release
        apt-get() {{ echo "apt-get $*"; }}
        dpkg-query() {{ :; }}
        env() {{ "${{@:2}}"; }}
        sudo() {{ "$@"; }}
        install_packages "${{program_packages[@]}}"' '{}')",
                                     project_file("tools/setup.sh").string()));
}

TEST(SetUp, RefusesAReleaseThatIsTooOldBeforeItCallsApt) {
    for (const char* release :
         {"ID=debian\nVERSION_CODENAME=bullseye", "ID=ubuntu\nVERSION_CODENAME=jammy",
          "ID=linuxmint\nVERSION_CODENAME=virginia\nUBUNTU_CODENAME=jammy"}) {
        const Outcome outcome = set_up_on(release);
        EXPECT_EQ(outcome.status, 1) << release;
        EXPECT_THAT(outcome.err, AllOf(HasSubstr("Debian 12 or Ubuntu 24.04"),
                                       testing::Not(HasSubstr("apt-get"))));
    }
}

TEST(SetUp, InstallsTheThreadedOpenBlasOnLaterReleases) {
    for (const char* release : {"VERSION_CODENAME=bookworm", "VERSION_CODENAME=trixie",
                                "UBUNTU_CODENAME=noble", "ID=debian"}) {
        const Outcome outcome = set_up_on(release);
        EXPECT_EQ(outcome.status, 0) << release;
        EXPECT_THAT(outcome.err,
                    AllOf(testing::ContainsRegex("apt-get install .*libopenblas0-pthread"),
                          testing::Not(HasSubstr("serial"))));
    }
}

}  // namespace
}  // namespace choron::test
