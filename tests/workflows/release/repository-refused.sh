# git does not open a repository that another user owns, as in a container.
# needs: git
project f
exits 0 env GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
    symgate check
says 'what the tags shipped is not known'
