@echo off
rem Installs autopreasp on Windows, with or without Python: fetches uv, which then runs install.py.
setlocal
pushd "%~dp0"
if not exist locked.txt goto packed
for /f "tokens=1,2 delims==" %%a in (locked.txt) do if "%%a"=="uv" set "version=%%b"
if not defined AUTOPREASP_UV_RELEASES set "AUTOPREASP_UV_RELEASES=https://github.com/astral-sh/uv/releases/download"
set "scratch=%TEMP%\autopreasp-%RANDOM%%RANDOM%"
mkdir "%scratch%"
pushd "%scratch%"
curl.exe -fsSL -o uv.zip "%AUTOPREASP_UV_RELEASES%/%version%/uv-x86_64-pc-windows-msvc.zip"
rem Windows's own tar, as Git's reads no ZIP files.
if exist uv.zip "%SystemRoot%\System32\tar.exe" -xf uv.zip
popd
if not exist "%scratch%\uv.exe" goto offline
"%scratch%\uv.exe" run --no-project --isolated --python cpython-3.11-windows-x86_64-none install.py
set "status=%ERRORLEVEL%"
goto end

:packed
echo Unpack the whole download first, and start the installer that is inside it.
set "status=1"
goto wait

:offline
echo The installation failed: uv could not be downloaded. Check the internet connection, and try again.
set "status=1"

:end
rmdir /s /q "%scratch%"
:wait
pause
exit /b %status%
