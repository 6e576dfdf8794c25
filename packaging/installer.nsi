# -*- coding: utf-8 -*-
# The Windows installer. build.py freezes the app and writes names.nsh first.
#
#     /S          silently
#     /AllUsers   for everyone on the machine, from an administrator's prompt
#     /D=FOLDER   into that folder; last, and without quotes

!define BUILD "..\build\windows"
!include /CHARSET=UTF8 "${BUILD}\names.nsh"
!define WINDOW_PROGRAM "$INSTDIR\kernelstudio-gui.exe"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\KernelStudio"
!define CLASSES "Software\Classes"

Unicode true
SetCompressor /SOLID lzma
ManifestDPIAware true
RequestExecutionLevel user
AllowSkipFiles off
Name "${NAME}"
BrandingText "${NAME} ${VERSION}"
OutFile "..\dist\${INSTALLER}"

VIProductVersion "${VERSION_NUMBERS}"
VIAddVersionKey /LANG=0 CompanyName "${AUTHORS}"
VIAddVersionKey /LANG=0 FileDescription "${NAME} Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "${COPYRIGHT}"
VIAddVersionKey /LANG=0 ProductName "${NAME}"
VIAddVersionKey /LANG=0 ProductVersion "${VERSION}"

!include FileFunc.nsh
!include Integration.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define MUI_ICON "${BUILD}\kernelstudio\kernelstudio.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${BUILD}\panel.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "${WINDOW_PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(StudiesStay)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

# NSIS takes the language of Windows, or else the first.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro Text name english chinese
    LangString ${name} ${LANG_ENGLISH} "${english}"
    LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend
!insertmacro Text Welcome \
    "This installs ${NAME} ${VERSION} in$\n$\n$INSTDIR$\n$\nIt adds a Start menu entry, and opens ${SUFFIX} files. It replaces an earlier version, and keeps your studies and settings." \
    "${NAME} ${VERSION} 将安装到$\n$\n$INSTDIR$\n$\n安装后可从“开始”菜单启动，也可双击 ${SUFFIX} 文件打开。旧版本会被替换，你的项目和设置保持不变。"
!insertmacro Text StudiesStay \
    "This removes ${NAME}. Your studies and settings stay." \
    "即将卸载 ${NAME}。你的项目和设置会保留。"
!insertmacro Text StudyKind "${NAME} study" "${NAME} 项目"
!insertmacro Text IsRunning \
    "${NAME} is running. Save your work and close it, then try again." \
    "${NAME} 正在运行。请先保存并关闭，然后重试。"
!insertmacro Text TooOld \
    "${NAME} needs 64-bit Windows 10, version 1809 or later." \
    "${NAME} 需要 64 位 Windows 10（1809 版）或更新的系统。"
!insertmacro Text NeedsAdministrator \
    "Only an administrator can do this for all users." \
    "只有管理员才能为所有用户执行此操作。"
!insertmacro Text FolderIsTaken \
    "$INSTDIR holds files that ${NAME} would replace. Choose another folder." \
    "$INSTDIR 中有会被 ${NAME} 替换的文件。请选择其他文件夹。"

# Ends with the exit code 2.
!macro Refuse reason
    MessageBox MB_OK|MB_ICONSTOP "${reason}" /SD IDOK
    SetErrorLevel 2
    Quit
!macroend

!macro ForAllUsers
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != Admin
        !insertmacro Refuse "$(NeedsAdministrator)"
    ${EndIf}
    SetShellVarContext all
!macroend

# Windows lets nothing write to a running program.
!macro WaitUntilClosed program
    ${DoWhile} ${FileExists} "${program}"
        ClearErrors
        FileOpen $0 "${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(IsRunning)" /SD IDCANCEL IDRETRY`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

# By name, as the user may have saved a study beside the programs.
!macro RemoveApp
    !insertmacro WaitUntilClosed "${WINDOW_PROGRAM}"
    !insertmacro WaitUntilClosed "$INSTDIR\kernelstudio.exe"
    RMDir /r "$INSTDIR\_internal"
    RMDir /r "$INSTDIR\licences"
    Delete "${WINDOW_PROGRAM}"
    Delete "$INSTDIR\kernelstudio.exe"
!macroend

Function .onInit
    ${IfNot} ${RunningX64}
    ${OrIfNot} ${AtLeastBuild} 17763
        !insertmacro Refuse "$(TooOld)"
    ${EndIf}
    SetRegView 64
    StrCpy $1 "$LOCALAPPDATA\Programs\${NAME}"
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 /AllUsers $0
    ${IfNot} ${Errors}
        !insertmacro ForAllUsers
        StrCpy $1 "$PROGRAMFILES64\${NAME}"
    ${EndIf}
    # The folder from /D, or else that of the version that is there, or else the usual one.
    ${If} $INSTDIR == ""
        ReadRegStr $INSTDIR SHCTX "${UNINSTALL_KEY}" InstallLocation
    ${EndIf}
    ${If} $INSTDIR == ""
        StrCpy $INSTDIR $1
    ${EndIf}
FunctionEnd

Section
    ReadRegStr $0 SHCTX "${UNINSTALL_KEY}" InstallLocation
    ${If} $0 != $INSTDIR
    ${AndIfNot} ${FileExists} "${WINDOW_PROGRAM}"
        ${If} ${FileExists} "$INSTDIR\_internal"
        ${OrIf} ${FileExists} "$INSTDIR\licences"
            !insertmacro Refuse "$(FolderIsTaken)"
        ${EndIf}
    ${EndIf}
    !insertmacro RemoveApp

    # First, so that an installation that is cut short can be repeated.
    WriteRegStr SHCTX "${UNINSTALL_KEY}" InstallLocation $INSTDIR
    SetOutPath $INSTDIR
    WriteUninstaller "$INSTDIR\uninstall.exe"
    File /r "${BUILD}\app\kernelstudio\*"

    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayName "${NAME}"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayIcon "${WINDOW_PROGRAM}"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" Publisher "${AUTHORS}"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr SHCTX "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD SHCTX "${UNINSTALL_KEY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoRepair 1

    CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${WINDOW_PROGRAM}"
    WriteRegStr SHCTX "${CLASSES}\${SUFFIX}" "" "${PROG_ID}"
    WriteRegStr SHCTX "${CLASSES}\${PROG_ID}" "" "$(StudyKind)"
    WriteRegStr SHCTX "${CLASSES}\${PROG_ID}\DefaultIcon" "" "${WINDOW_PROGRAM},0"
    WriteRegStr SHCTX "${CLASSES}\${PROG_ID}\shell\open\command" "" '"${WINDOW_PROGRAM}" "%1"'
    ${NotifyShell_AssocChanged}
SectionEnd

Section Uninstall
    SetRegView 64
    ReadRegStr $0 HKLM "${UNINSTALL_KEY}" InstallLocation
    ${If} $0 == $INSTDIR
        !insertmacro ForAllUsers
    ${EndIf}
    !insertmacro RemoveApp
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR

    # A copy in another folder may have taken these over.
    ReadRegStr $0 SHCTX "${UNINSTALL_KEY}" InstallLocation
    ${If} $0 == $INSTDIR
        Delete "$SMPROGRAMS\${NAME}.lnk"
        DeleteRegKey SHCTX "${CLASSES}\${SUFFIX}"
        DeleteRegKey SHCTX "${CLASSES}\${PROG_ID}"
        DeleteRegKey SHCTX "${UNINSTALL_KEY}"
        ${NotifyShell_AssocChanged}
    ${EndIf}
SectionEnd
