@echo off
rem Sets aspogamo up if that is needed, and opens the app.
cd /d "%~dp0"
set "PYTHON=python"
for %%v in (3.11 3.12 3.13 3.14) do py -%%v -c "" >nul 2>nul && set "PYTHON=py -%%v"
%PYTHON% -c "" >nul 2>nul
if errorlevel 1 goto missing
%PYTHON% scripts\set_up.py --app
if errorlevel 1 pause
exit /b
:missing
echo aspogamo needs Python: install version 3.13 from https://www.python.org/downloads/ and start this again.
pause
exit /b 1
