{% macro parameter(name, value) -%}
<ProviderParameter><Name>{{ name }}</Name><Value>{{ value }}</Value></ProviderParameter>
{%- endmacro %}
{% macro channel(id, name, unit) -%}
<Channel id="{{ id }}"><Name>{{ name }}</Name><Unit>{{ unit }}</Unit></Channel>
{%- endmacro %}
<?xml version="1.0" encoding="utf-8"?>
<main>
  <Metadata>
    <GlobalConfig>
      <FileName>{{ run.name }}</FileName>
      <TrackingType>Optical</TrackingType>
      {# kloppy knows the coordinates by this name, and by no other. #}
      <ProviderName>Metrica Sports</ProviderName>
      <FrameRate>{{ rate_hz }}</FrameRate>
      <ProviderGlobalParameters>
        {% for name, (first, last) in periods.items() %}
        {{ parameter(name ~ "_start", first) }}
        {{ parameter(name ~ "_end", last) }}
        {% endfor %}
        {{ parameter("tracking_source", "aspogamo") }}
        {{ parameter("ball_state", "0 dead, 1 in play") }}
        {{ parameter("ball_owner", "0 unknown, 1 home, 2 away") }}
      </ProviderGlobalParameters>
    </GlobalConfig>
    <Sessions>
      <Session id="session1">
        <SessionType>Match</SessionType>
        <FieldSize>
          <Width>{{ run.pitch.length_m | round | int }}</Width>
          <Height>{{ run.pitch.width_m | round | int }}</Height>
        </FieldSize>
      </Session>
    </Sessions>
    <Teams>
      {% for team, rightwards in [("home", home_starts_rightwards), ("away", not home_starts_rightwards)] %}
      <Team id="{{ team }}">
        <Name>{{ run.team_names[team] }}</Name>
        <ProviderTeamsParameters>
          {{ parameter("attack_direction_first_half", "left_to_right" if rightwards else "right_to_left") }}
        </ProviderTeamsParameters>
      </Team>
      {% endfor %}
    </Teams>
    <Players>
      {% for player in players %}
      <Player id="{{ player.id }}" teamId="{{ player.team }}">
        <Name>{{ player.name }}</Name>
        <ShirtNumber>{{ player.number }}</ShirtNumber>
        <ProviderPlayerParameters>
          {{ parameter("position_index", 0 if player.role == "goalkeeper" else -1) }}
        </ProviderPlayerParameters>
      </Player>
      {% endfor %}
    </Players>
    <Devices>
      <Device id="device1">
        <Name>Video</Name>
        <Sensors>
          <Sensor id="position">
            <Name>Position</Name>
            <Channels>
              {{ channel("x", "position_x", "normalized") }}
              {{ channel("y", "position_y", "normalized") }}
              {{ channel("z", "position_z", "m") }}
            </Channels>
          </Sensor>
          <Sensor id="speed">
            <Name>Speed</Name>
            <Channels>{{ channel("s", "speed", "m/s") }}</Channels>
          </Sensor>
          <Sensor id="visible">
            <Name>Seen (1) or estimated (0)</Name>
            <Channels>{{ channel("v", "visible", "none") }}</Channels>
          </Sensor>
          <Sensor id="error_m">
            <Name>Radius that holds the truth nine times in ten</Name>
            <Channels>{{ channel("e", "error_m", "m") }}</Channels>
          </Sensor>
        </Sensors>
      </Device>
    </Devices>
    <PlayerChannels>
      {% for player in players %}
      {% for id in channels %}
      <PlayerChannel channelId="{{ id }}" id="{{ player.id }}_{{ id }}" playerId="{{ player.id }}"/>
      {% endfor %}
      {% endfor %}
    </PlayerChannels>
  </Metadata>
  <DataFormatSpecifications>
    <DataFormatSpecification startFrame="{{ frames[0] }}" endFrame="{{ frames[-1] }}" separator=":">
      <StringRegister name="frameCount"/>
      <SplitRegister separator=";">
        {% for player in players %}
        <SplitRegister separator=",">
          {% for id in channels %}
          <PlayerChannelRef playerChannelId="{{ player.id }}_{{ id }}"/>
          {% endfor %}
        </SplitRegister>
        {% endfor %}
      </SplitRegister>
      <SplitRegister separator=",">
        {% for id in channels %}
        <BallChannelRef channelId="{{ id }}"/>
        {% endfor %}
        <BallChannelRef channelId="z"/>
      </SplitRegister>
      <StringRegister name="ball_state"/>
      <StringRegister name="ball_owner"/>
    </DataFormatSpecification>
  </DataFormatSpecifications>
</main>
