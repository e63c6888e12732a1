#!/bin/bash
# For action.yml: puts the release $TAG of $REPOSITORY on the PATH of the job's later steps.
set -euo pipefail

case $RUNNER_OS in
Linux) os=linux extension=tar.gz ;;
macOS) os=darwin extension=tar.gz ;;
*) os=windows extension=zip ;;
esac
arch=amd64
[[ $RUNNER_ARCH != ARM64 ]] || arch=arm64
archive=hookpkg_${TAG#v}_${os}_$arch.$extension

mkdir -p "$RUNNER_TEMP/hookpkg"
cd "$RUNNER_TEMP/hookpkg"
if ! gh release download "$TAG" --repo "$REPOSITORY" --clobber --pattern "$archive" --pattern checksums.txt; then
	echo "::error::Cannot download hookpkg. If the action is used at a branch or a commit, set its input version to a release's tag."
	exit 1
fi
sum=$(openssl dgst -sha256 -r "$archive")
if ! grep -qxF "${sum%% *}  $archive" checksums.txt; then
	echo "::error::The download of hookpkg does not match its checksum."
	exit 1
fi
if [[ $extension == zip ]]; then
	unzip -qo "$archive"
else
	tar -xzf "$archive"
fi
echo "$RUNNER_TEMP/hookpkg" >>"$GITHUB_PATH"
