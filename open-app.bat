@echo off
rem Double-click to open the app, or drop a data file here. The first time, this sets up an environment.
setlocal
chcp 65001 >nul
title tcm-diag
pushd "%~dp0"
set "ENV=.venv-app"

rem The copy of pyproject.toml says that setting up finished, and for which version's needs.
if not exist "%ENV%\pyproject.toml" goto find_python
"%ENV%\Scripts\python.exe" -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], False))" pyproject.toml "%ENV%\pyproject.toml" >nul 2>nul
if "%errorlevel%"=="0" goto open

:find_python
if not exist pyproject.toml goto not_unpacked
set "PYTHON=py -3"
call %PYTHON% -c "import sys; sys.exit(sys.hexversion < 0x030B0000)" >nul 2>nul
if "%errorlevel%"=="0" goto set_up
set "PYTHON=python"
call %PYTHON% -c "import sys; sys.exit(sys.hexversion < 0x030B0000)" >nul 2>nul
if "%errorlevel%"=="0" goto set_up
echo 未找到 Python 3.11 或更高版本。请从 https://www.python.org/downloads/ 安装，然后再次双击本文件。
echo Python 3.11 or later is missing. Install it from https://www.python.org/downloads/ and double-click this file again.
goto failed

:not_unpacked
echo 请先解压整个文件夹，再双击其中的本文件。
echo Unzip the whole folder first, then double-click this file in it.
goto failed

:set_up
echo 首次使用，正在安装。需要联网，约需几分钟。
echo Setting up for the first time. This needs the internet and takes a few minutes.
call %PYTHON% -m venv --clear "%ENV%"
if not "%errorlevel%"=="0" goto not_set_up
"%ENV%\Scripts\python.exe" -m pip install --disable-pip-version-check .
if not "%errorlevel%"=="0" goto not_set_up
copy /y pyproject.toml "%ENV%\pyproject.toml" >nul

:open
"%ENV%\Scripts\python.exe" -m tcm_diag app %*
if "%errorlevel%"=="0" exit /b 0
goto failed

:not_set_up
echo 安装未完成，原因见上方。请检查网络，然后再次双击本文件。
echo Setting up did not finish; the reason is above. Check the network and double-click this file again.

:failed
pause
exit /b 1
