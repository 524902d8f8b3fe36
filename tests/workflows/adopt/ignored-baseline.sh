# A project that ignores its library by name would never commit the baseline of that name.
# needs: git
repository
build f
exits 0 symgate init
lacks ignores
says 'headers: none were found'
echo 'libt.*' >> .gitignore
exits 0 symgate init --force
says 'warning: git ignores baselines/libt.yaml'
